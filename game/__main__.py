from game.cli import main

main(prog_name="tidecell")
