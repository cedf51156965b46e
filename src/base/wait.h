#include "progress/wait.h"
