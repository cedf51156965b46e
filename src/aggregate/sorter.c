#include "aggregate/sorter.h"

#include "aggregate/blocking.h"
#include "aggregate/ownership.h"
#include "aggregate/receive.h"
#include "base/memory.h"

/* With more bins, the lines being written no longer fit the first two cache levels. */
#define MAX_TILE_BINS 2048
/* Replaces SORTER_MIN_RUN if a share has several tiles, whose bins take much more memory. */
#define MIN_TILE_RUN 128
/* Slots are reserved for whole chunks, so a fetch uses short chunks to waste few slots. */
#define FETCH_RUNS_PER_BIN 8
#define MAX_WINDOW_BINS 256
#define MIN_WINDOW_RUN 512
#define MIN_WINDOW_BITS 20
#define BIN_BYTES ((size_t)2 << 20)
/* A context that has sent nothing still runs what has arrived, after so many strips. */
#define STRIPS_PER_RECEIVE 16

void packed_send(const struct input *input, uint32_t endpoint, uint64_t window,
                 const struct packed_header *header, const char *records)
{
    if (endpoint != input->context->endpoint)
        packed_stage(input->context, endpoint, input->array, window, header, records);
    else if (!blocking_run_packed(input->context, input->array, window, header, records))
        bulk_refuse_changed_input();
}

static uint64_t share_of(const struct sorter *self)
{
    return array_max_share(&arrays[self->input->array]);
}

static size_t chunk_offset(const struct sorter *self, size_t bin)
{
    return (size_t)((char *)(self->first_slots + self->n_bins) - self->bins.memory) + CACHE_LINE +
           bin * self->chunk_size;
}

static void open_chunk(struct sorter *self, size_t bin)
{
    self->first_slots[bin] = self->next_slot;
    self->bins.cursors[bin] = cursor_at(chunk_offset(self, bin), self->next_slot, self->capacity);
    if (self->input->fetches)
        self->next_slot += (uint32_t)self->capacity + PARTITION_GROUP;
}

static void send_chunk(struct sorter *self, size_t bin)
{
    const struct input *input = self->input;
    struct format format = self->bins.format;
    struct packed_header header = {
        .shared = format.shared,
        .slot_id = gather_slot_id(self->gather, self->first_slots[bin]),
        .origin = input->context->endpoint,
        .count = (uint16_t)cursor_count(self->bins.cursors[bin], self->capacity),
        .op = format.op,
        .offset_size = format.offset_size,
        .operand_size = format.operand_size,
        .fetches = input->fetches,
        .is_dense = self->is_dense};
    if (!header.count)
        return;
    uint32_t endpoint = (uint32_t)bin / (uint32_t)self->windows;
    uint64_t window = endpoint_first_word(endpoint, share_of(self)) +
                      ((bin - endpoint * self->windows) << self->bins.window_bits);
    packed_send(input, endpoint, window, &header, self->bins.memory + chunk_offset(self, bin));
}

static void replace_chunk(struct bins *bins, size_t bin)
{
    send_chunk((struct sorter *)bins, bin);
    open_chunk((struct sorter *)bins, bin);
}

static void make_room(struct sorter *self)
{
    struct context *context = self->input->context;
    context_make_room(self->input->routine, context);
    self->sent = context->sent;
    self->strips = 0;
}

/* Each context starts with the endpoint after its own, so that they do not all send to one at
 * once. */
static void flush(struct sorter *self)
{
    const struct context *context = self->input->context;
    for (size_t window = 0; window < self->windows; window++) {
        for (uint32_t i = 1; i <= engine.n_endpoints; i++) {
            send_chunk(self, (context->endpoint + i) % engine.n_endpoints * self->windows + window);
            if (context->sent != self->sent)
                make_room(self);
        }
    }
}

static size_t capacity_for(const struct sorter *self, size_t stride)
{
    size_t capacity = self->chunk_size / stride - PARTITION_GROUP;
    return self->input->fetches ? size_min(capacity, self->max_fetched) : capacity;
}

static void start(struct sorter *self, struct format format)
{
    self->bins.format = format;
    self->capacity = capacity_for(self, format_stride(format));
    for (size_t bin = 0; bin < self->n_bins; bin++)
        open_chunk(self, bin);
}

static size_t windows_of(const struct sorter *self, unsigned bits)
{
    return ((share_of(self) - 1) >> bits) + 1;
}

static bool lay_out(struct sorter *self, size_t count, unsigned window_bits, size_t min_run)
{
    struct input *input = self->input;
    size_t offset_size = window_bits == TILE_BITS ? 2 : 4;
    self->windows = windows_of(self, window_bits);
    self->n_bins = self->windows * engine.n_endpoints;
    if (count / min_run < self->n_bins ||
        (offset_size == 2 && self->windows > 1 && self->n_bins > MAX_TILE_BINS))
        return false;

    size_t widest =
        offset_size + word_operand_count(input->given->op) * word_size(arrays[input->array].type);
    size_t records = 2 * count / self->n_bins;
    self->chunk_size = size_min(size_min((records + PARTITION_GROUP) * widest, PACKED_MAX_BYTES),
                                BIN_BYTES / self->n_bins);
    if (self->chunk_size / widest < 2 * PARTITION_GROUP)
        return false;
    self->max_fetched =
        size_min(size_max(count / self->n_bins / FETCH_RUNS_PER_BIN, 2 * PARTITION_GROUP),
                 PACKED_MAX_FETCHED);
    size_t tables = self->n_bins * (sizeof *self->bins.cursors + sizeof *self->first_slots);
    if (!scratch_take(input->context, input->array,
                      tables + self->n_bins * self->chunk_size + 2 * CACHE_LINE, FROM_ANYWHERE,
                      &self->scratch))
        return false;

    self->keys = (struct key_plan){.step = (uint32_t)self->windows, .shift = window_bits};
    self->bins = (struct bins){self->scratch.memory,
                               (uint64_t *)self->scratch.memory,
                               {.offset_size = (uint8_t)offset_size},
                               window_bits,
                               replace_chunk};
    self->first_slots = (uint32_t *)(self->bins.cursors + self->n_bins);
    return true;
}

/* The owner sorts these runs again, which is much faster if each run goes to few of its bins. So
 * windows are made as small as they can be while runs stay long. */
static unsigned wide_window_bits(const struct sorter *self, size_t count)
{
    size_t max_bins = self->input->fetches ? 0 : size_min(MAX_WINDOW_BINS, count / MIN_WINDOW_RUN);
    unsigned bits = 32;
    while (bits > MIN_WINDOW_BITS && windows_of(self, bits - 1) * engine.n_endpoints <= max_bins)
        bits--;
    return bits;
}

bool sorter_open(struct sorter *self, struct input *input, size_t count)
{
    if (count / SORTER_MIN_RUN < engine.n_endpoints)
        return false;
    *self = (struct sorter){.input = input, .sent = input->context->sent};
    size_t min_run = share_of(self) <= TILE_WORDS
                         ? SORTER_MIN_RUN
                         : MIN_TILE_RUN * (input->fetches ? FETCH_RUNS_PER_BIN : 1);
    return lay_out(self, count, TILE_BITS, min_run) ||
           lay_out(self, count, wide_window_bits(self, count), SORTER_MIN_RUN);
}

void sorter_close(struct sorter *self)
{
    scratch_give_back(self->input->context, &self->scratch);
}

size_t sorter_longest_run(const struct sorter *self)
{
    return capacity_for(self, self->bins.format.offset_size) + PARTITION_GROUP;
}

size_t sorter_slots_for(const struct sorter *self, size_t count)
{
    const struct input *input = self->input;
    size_t operand_size =
        word_operand_count(input->given->op) * word_size(arrays[input->array].type);
    size_t min_capacity = capacity_for(self, self->bins.format.offset_size + operand_size);
    /* Each bin has a partly filled chunk at the end, and whenever the operands widen. They take at
     * most four sizes in turn: 0, 2, 4 and 8 bytes. */
    size_t starts = operand_size ? 4 : 1;
    return count + count / min_capacity * PARTITION_GROUP +
           starts * self->n_bins * sorter_longest_run(self);
}

void sorter_send(struct sorter *self, size_t first, size_t end, uint32_t *slots)
{
    struct input *input = self->input;
    peal_type type = arrays[input->array].type;
    struct operand_strip strip;
    uint64_t keys[STRIP_LENGTH];
    self->next_slot = 0;
    for (size_t position = first, count; (count = size_min(end - position, STRIP_LENGTH));
         position += count) {
        input_keys(input, position, count, &self->keys, keys);
        struct operands operands = input_operands(input, position, count, &strip);
        struct format format =
            position > first
                ? self->bins.format
                : format_for(type, input->given->op, self->bins.format.offset_size, operands.first);
        format = format_widened(format, type, operands, count);
        if (position == first) {
            start(self, format);
        } else if (format.operand_size != self->bins.format.operand_size) {
            flush(self);
            start(self, format);
        }
        struct readahead ahead = input_readahead(input, position);
        partition(&self->bins, keys, operands, count, slots ? slots + (position - first) : NULL,
                  &ahead);
        if (input->context->sent != self->sent || ++self->strips == STRIPS_PER_RECEIVE)
            make_room(self);
    }
    flush(self);
    memory_end_streaming(); /* another thread may use the context next */
}
