/* What the library says about itself without a job. */
#include <peal.h>

const char *peal_status_string(peal_status status)
{
    switch (status) {
    case PEAL_OK:
        return "success";
    case PEAL_PENDING:
        return "still in flight";
    case PEAL_ERR_ARGUMENT:
        return "invalid argument";
    case PEAL_ERR_PE:
        return "PE out of range";
    case PEAL_ERR_ADDRESS:
        return "address is not symmetric";
    case PEAL_ERR_ALIGNMENT:
        return "address is not aligned";
    case PEAL_ERR_RANGE:
        return "index out of range";
    case PEAL_ERR_OVERFLOW:
        return "count overflows";
    case PEAL_ERR_HANDLE:
        return "unknown handle";
    case PEAL_ERR_STATE:
        return "not initialized, or not allowed here";
    case PEAL_ERR_MEMORY:
        return "out of memory";
    case PEAL_ERR_LIMIT:
        return "over a limit";
    case PEAL_ERR_SETTING:
        return "bad setting";
    case PEAL_ERR_TIMEOUT:
        return "timed out";
    case PEAL_ERR_SYSTEM:
        return "system error";
    case PEAL_ERR_GONE:
        return "the other side is not there";
    case PEAL_ERR_IN_USE:
        return "in use by another process";
    case PEAL_ERR_FULL:
        return "no room at present";
    case PEAL_ERR_DENIED:
        return "not admitted";
    case PEAL_ERR_PROTOCOL:
        return "the other side speaks another protocol version";
    case PEAL_ERR_DEVICE:
        return "the device reported an error";
    case PEAL_ERR_UNSUPPORTED:
        return "not supported by this build or machine";
    }
    return "unknown status";
}

const char *peal_version(void)
{
    return PEAL_VERSION;
}
