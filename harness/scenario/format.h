/* The scenario format, as tables. */
#pragma once

#include "harness/scenario/field.h"

struct step_form {
    const char *keyword; /* the field that tells which step this is */
    const struct field *fields;
    /* Its one field is a map from nodes to values, and each entry becomes a step. */
    bool is_per_node;
    bool needs_simulator;
    bool needs_processes;
};

extern const struct step_form step_forms[STEP_KIND_COUNT];
extern const struct field common_step_fields[];
extern const struct field clock_fields[];

/* A record with the whole scenario as its target. */
extern const struct field scenario_field;
extern const struct field node_field;

/* Indexed by their enums. */
extern const char *const disk_fault_names[];
extern const char *const alteration_names[];
extern const char *const workload_kind_names[];

/* Appends the steps that one entry of `steps` stands for. */
bool step_read(struct reader *reader, const struct item *item);
/* Appends a step on one line, without the dash. */
void step_write(struct writer *writer, const struct step *step);
