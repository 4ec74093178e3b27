# The shared libraries.
