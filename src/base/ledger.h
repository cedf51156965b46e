#include "base/stats.h"
#define ledger shared_stats
#define LEDGER_SIZE SHARED_STATS_SIZE
#define LEDGER_SHEETS SHARED_STATS_THREADS
#define n_sheets n_threads
#define sheets threads
#define sheet_add add_thread
#define sheets_conclude finish_sums
void add_thread(const struct thread_stats *thread, int columns, struct stats_sums *sums);
void finish_sums(int columns, struct stats_sums *sums);
