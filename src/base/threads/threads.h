// Threads, mutexes and condition variables for the pool, over Win32 or POSIX. Only pool.c includes
// this, since <windows.h> takes names such as `near` and `small` for itself.
#pragma once

#include "base/simd/dispatch.h"

#if defined(CPU_WASM) && !defined(__EMSCRIPTEN_PTHREADS__)

#define NO_THREADS

#elif defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

typedef HANDLE thread;
typedef SRWLOCK mutex;
typedef CONDITION_VARIABLE condition;

#define THREAD_RESULT unsigned __stdcall

#define online_cores() ((int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS))
#define spin_hint() YieldProcessor()

#define mutex_init(lock) InitializeSRWLock(lock)
#define mutex_destroy(lock) ((void)(lock))
#define mutex_lock(lock) AcquireSRWLockExclusive(lock)
#define mutex_unlock(lock) ReleaseSRWLockExclusive(lock)

#define condition_init(signal) InitializeConditionVariable(signal)
#define condition_destroy(signal) ((void)(signal))
#define condition_wait(signal, lock) SleepConditionVariableSRW(signal, lock, INFINITE, 0)
#define condition_wake_all(signal) WakeAllConditionVariable(signal)

static inline bool thread_start(thread *started, _beginthreadex_proc_type run, void *argument) {
    *started = (HANDLE)_beginthreadex(NULL, 0, run, argument, 0, NULL);
    return *started != NULL;
}

static inline void thread_join(thread running) {
    WaitForSingleObject(running, INFINITE);
    CloseHandle(running);
}

#else

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef pthread_t thread;
typedef pthread_mutex_t mutex;
typedef pthread_cond_t condition;

#define THREAD_RESULT void *

// A container or taskset may allow fewer than the machine has.
static inline int online_cores(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

#if defined(CPU_X86_64)
#define spin_hint() __builtin_ia32_pause()
#elif defined(CPU_AARCH64)
#define spin_hint() __asm__ volatile("yield")
#else
#define spin_hint() ((void)0)
#endif

#define mutex_init(lock) pthread_mutex_init(lock, NULL)
#define mutex_destroy(lock) pthread_mutex_destroy(lock)
#define mutex_lock(lock) pthread_mutex_lock(lock)
#define mutex_unlock(lock) pthread_mutex_unlock(lock)

#define condition_init(signal) pthread_cond_init(signal, NULL)
#define condition_destroy(signal) pthread_cond_destroy(signal)
#define condition_wait(signal, lock) pthread_cond_wait(signal, lock)
#define condition_wake_all(signal) pthread_cond_broadcast(signal)

#define thread_start(started, run, argument) (pthread_create(started, NULL, run, argument) == 0)
#define thread_join(running) pthread_join(running, NULL)

#endif
