#include "kernel/kernel.h"

#include <stdlib.h>
#include <string.h>

extern const Kernel kernel_portable, kernel_avx2, kernel_avx512;

const Kernel *kernel;

size_t kernel_variants(const Kernel *variants[MAX_KERNELS]) {
    size_t count = 0;
    variants[count++] = &kernel_portable;
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return count;
    variants[count++] = &kernel_avx2;
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw"))
        variants[count++] = &kernel_avx512;
#endif
    return count;
}

__attribute__((constructor)) static void choose_kernel(void) {
    const Kernel *variants[MAX_KERNELS];
    size_t count = kernel_variants(variants);
    const char *wanted = getenv("EMFIT_KERNEL");
    kernel = variants[count - 1];
    for (size_t i = 0; wanted && i < count; i++)
        if (strcmp(wanted, variants[i]->name) == 0)
            kernel = variants[i];
}
