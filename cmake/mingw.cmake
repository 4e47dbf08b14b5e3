# A toolchain file: camsync.dll for 64-bit Windows, built on Linux.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_IGNORE_PATH /usr/include /usr/lib /usr/local/include /usr/local/lib)
