/* The files in harness/report/assets, which the build turns into strings. */
#pragma once

extern const char report_style[];
extern const char report_script[];
