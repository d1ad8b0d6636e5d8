/* Conditions whose failure is a bug in Lapse. Operating errors travel in struct error instead. */
#pragma once

_Noreturn void contract_broken(const char *condition, const char *file, int line);

/* Checked in every build: a testbed that runs on after a broken invariant gives wrong verdicts. */
#define REQUIRE(condition)                                                                         \
    (__builtin_expect(!!(condition), 1) ? (void)0 : contract_broken(#condition, __FILE__, __LINE__))

#define UNREACHABLE() contract_broken("unreachable", __FILE__, __LINE__)
