# CMake warns of a system that has no platform file, and ships one for WASI only from 3.31.
set(WASI 1)
