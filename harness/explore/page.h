/* A search's report.html, which leads to those of its failures. */
#pragma once

#include "harness/explore/tally.h"

#define PAGE_FILE_NAME "report.html"

bool page_save(const struct tally *tally, int exit_status, const char *folder, struct error *error);
