#include "base/exceptions.h"

#include <unwind.h>

#include "base/log.h"

static _Unwind_Reason_Code stop(const char *function, _Unwind_Action actions)
{
    if (!(actions & _UA_SEARCH_PHASE)) /* pthread_exit and cancellation look for no catch */
        return _URC_CONTINUE_UNWIND;
    log_line("an exception left %s, which ends the job", function);
    return _URC_FATAL_PHASE1_ERROR; /* the C++ runtime then calls std::terminate */
}

#define PERSONALITY(kind, function)                                            \
    HIDDEN _Unwind_Reason_Code exception_from_##kind(                          \
        int version, _Unwind_Action actions, _Unwind_Exception_Class language, \
        struct _Unwind_Exception *exception, struct _Unwind_Context *frame)    \
    {                                                                          \
        (void)version, (void)language, (void)exception, (void)frame;           \
        return stop(function, actions);                                        \
    }
PROGRAM_FUNCTIONS(PERSONALITY)
