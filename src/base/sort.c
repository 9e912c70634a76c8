// A merge sort that works in place, by rotating, so that a system can sort without allocating.
#include <tandem/math.h>

typedef struct sorter {
    unsigned char *items;
    size_t size;
    td_compare_fn *compare;
} sorter;

static bool is_before(const sorter *s, size_t a, size_t b) {
    return s->compare(s->items + a * s->size, s->items + b * s->size) < 0;
}

static void reverse(const sorter *s, size_t start, size_t end) {
    for (; start + 1 < end; start++, end--) {
        unsigned char *a = s->items + start * s->size;
        unsigned char *b = s->items + (end - 1) * s->size;
        for (size_t i = 0; i < s->size; i++) {
            unsigned char held = a[i];
            a[i] = b[i];
            b[i] = held;
        }
    }
}

// Where `pivot` belongs in a sorted run that lies before it or after it, so that equal items keep their
// order.
static size_t place_of(const sorter *s, size_t pivot, size_t start, size_t end) {
    while (start < end) {
        size_t at = start + (end - start) / 2;
        if (at < pivot ? !is_before(s, pivot, at) : is_before(s, at, pivot)) {
            start = at + 1;
        } else {
            end = at;
        }
    }
    return start;
}

// Merges the sorted runs that meet at `middle`. The longer is cut in half and the other where that half's
// first item belongs. Swapping the two inner pieces leaves two smaller merges.
static void merge(const sorter *s, size_t start, size_t middle, size_t end) {
    if (start == middle || middle == end || !is_before(s, middle, middle - 1)) {
        return;
    }
    if (end - start == 2) {
        reverse(s, start, end);
        return;
    }
    size_t left = start + (middle - start) / 2;
    size_t right = middle + (end - middle) / 2;
    if (middle - start > end - middle) {
        right = place_of(s, left, middle, end);
    } else {
        left = place_of(s, right, start, middle);
    }
    reverse(s, left, middle);
    reverse(s, middle, right);
    reverse(s, left, right);
    size_t joint = left + (right - middle);
    merge(s, start, left, joint);
    merge(s, joint, right, end);
}

void td_sort(void *items, size_t count, size_t size, td_compare_fn *compare) {
    sorter s = {items, size, compare};
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t start = 0; start + run < count; start += 2 * run) {
            merge(&s, start, start + run, count - start > 2 * run ? start + 2 * run : count);
        }
    }
}
