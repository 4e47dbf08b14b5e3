#include "proto/thread_error.h"

#ifdef _MSC_VER
#define THREAD_LOCAL __declspec(thread)
#else
#define THREAD_LOCAL _Thread_local
#endif

cs_error *cs_thread_error(void) {
    static THREAD_LOCAL cs_error error;
    return &error;
}
