#pragma once

#define LAPSE_VERSION "0.1.0"
