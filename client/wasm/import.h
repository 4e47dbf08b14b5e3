/* Declares a function that client/web/src gives to the wasm. */
#ifndef CS_WASM_IMPORT_H
#define CS_WASM_IMPORT_H

#ifdef __wasm__
#define CS_IMPORT(module, name) __attribute__((import_module(#module), import_name(#name)))
#else
#define CS_IMPORT(module, name)
#endif

#endif
