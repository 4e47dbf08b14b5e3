# The target `sodium`: libsodium as a static library, from its source in SODIUM_SOURCE. It is built
# from libsodium's portable C, and only the parts that camsync and sodium_init refer to.

set(sodium_root ${SODIUM_SOURCE}/src/libsodium)
set(sodium_parts
    crypto_aead/chacha20poly1305 crypto_aead/xchacha20poly1305 crypto_core/ed25519/ref10
    crypto_core/hchacha20 crypto_core/salsa crypto_generichash crypto_onetimeauth
    crypto_pwhash/argon2 crypto_scalarmult/curve25519 crypto_stream/chacha20 crypto_stream/salsa20
    crypto_verify randombytes/sysrandom sodium)
list(TRANSFORM sodium_parts REPLACE ".+" "${sodium_root}/\\0/*.c")
file(GLOB_RECURSE sodium_sources ${sodium_parts})

set(sodium_generated ${CMAKE_CURRENT_BINARY_DIR}/sodium-include)
configure_file(${SODIUM_SOURCE}/builds/msvc/version.h ${sodium_generated}/sodium/version.h COPYONLY)

add_library(sodium STATIC ${sodium_sources} ${sodium_root}/randombytes/randombytes.c)
target_include_directories(sodium SYSTEM PUBLIC ${sodium_root}/include ${sodium_generated}
                                                ${sodium_root}/include/sodium)
target_include_directories(sodium PRIVATE ${sodium_generated}/sodium)
target_compile_definitions(sodium PUBLIC SODIUM_STATIC
                           PRIVATE CONFIGURED=1 NATIVE_LITTLE_ENDIAN _GNU_SOURCE)
target_compile_options(sodium PRIVATE -w -fno-strict-aliasing -fwrapv)
if(UNIX)
  target_compile_definitions(sodium PRIVATE HAVE_ATOMIC_OPS HAVE_INLINE_ASM HAVE_WEAK_SYMBOLS)
endif()
