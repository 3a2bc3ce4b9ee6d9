"""Makes chunk meshes, textures and pictures as plain arrays. Nothing here uses OpenGL."""
