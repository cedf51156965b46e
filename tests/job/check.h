#include "../harness/job.h"
