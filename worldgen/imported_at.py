"""When this package was imported. A file edited since may not hold the code that is running."""

import time

IMPORTED_AT = time.time()
