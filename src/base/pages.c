// Asks for large pages. Only Linux gives them without a privilege.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise

#include "base/pages.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

#define LARGE_PAGE ((size_t)2 << 20)

void mote_prefer_large_pages(void *memory, size_t bytes) {
    size_t skipped = (LARGE_PAGE - (uintptr_t)memory % LARGE_PAGE) % LARGE_PAGE;
    if (bytes < skipped + LARGE_PAGE)
        return;

#ifdef MADV_HUGEPAGE
    madvise((char *)memory + skipped, (bytes - skipped) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
#endif
}
