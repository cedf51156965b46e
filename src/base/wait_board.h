#include "base/wait_table.h"
#define BOARD_VARIABLE WAIT_TABLE_VARIABLE
#define board_open wait_table_open
#define board_set_started wait_table_set_started
struct board {
    struct wait_table table;
};
