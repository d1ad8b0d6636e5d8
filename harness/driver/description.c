#include "harness/driver/description.h"

#include <stdio.h>

#include "base/suggest.h"
#include "harness/driver/start.h"
#include "harness/scenario/field.h"

/* The file as it was written. */
struct form {
    const char *name;
    struct command_line command;
    const struct driver *like;
    const char *version;
    const char *flag;
    struct settings config;
    struct settings rename;
    struct settings info;
    const char *lacks[LACK_KIND_COUNT];
    struct optional replication;
    struct optional catch_up;
};

static bool read_like(struct reader *reader, const struct field *field, const struct item *item,
                      void *target)
{
    const char *name;
    if (!type_text.read(reader, field, item, &name)) {
        return false;
    }
    struct suggestion suggestion = {.typed = item->text};
    for (const struct driver *const *driver = drivers; *driver != NULL; driver++) {
        if (slice_is(item->text, (*driver)->name)) {
            *(const struct driver **)target = *driver;
            return true;
        }
        suggestion_consider(&suggestion, (*driver)->name);
    }
    error_suggest(reader->error, &suggestion, "server");
    return reader_locate(reader, item);
}

/* A list, kept as one text with commas. */
static bool read_names(struct reader *reader, const struct field *field, const struct item *item,
                       void *target)
{
    size_t count;
    const struct item *items = item_elements(item, &count);
    struct buffer names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const char *name;
        int choice;
        ok = type_text.read(reader, field, &items[i], &name) &&
             (field->choices == NULL || type_choice.read(reader, field, &items[i], &choice));
        buffer_printf(&names, "%s,", ok ? name : "");
    }
    *(const char **)target = scenario_keep(reader->scenario, buffer_slice(&names));
    buffer_free(&names);
    return ok;
}

static bool read_renamings(struct reader *reader, const struct field *field,
                           const struct item *item, void *target)
{
    if (item->kind != ITEM_MAP) {
        return reader_mismatch(reader, field, item, "a map from Redis's names to this server's");
    }
    struct setting *pairs = scenario_allocate(reader->scenario, item->count / 2, sizeof *pairs);
    *(struct settings *)target = (struct settings){pairs, item->count / 2};
    for (size_t i = 0; i < item->count / 2; i++) {
        if (!type_text.read(reader, field, &item->items[2 * i], &pairs[i].name) ||
            !type_text.read(reader, field, &item->items[2 * i + 1], &pairs[i].value)) {
            return false;
        }
    }
    return true;
}

static bool read_given_choice(struct reader *reader, const struct field *field,
                              const struct item *item, void *target)
{
    int choice = 0;
    bool ok = type_choice.read(reader, field, item, &choice);
    *(struct optional *)target = GIVEN(choice);
    return ok;
}

static const struct field_type type_like = {.read = read_like};
static const struct field_type type_names = {.read = read_names};
static const struct field_type type_renamings = {.read = read_renamings};
static const struct field_type type_given_choice = {.read = read_given_choice};

#define IN_FORM(member) .offset = offsetof(struct form, member)
#define CHOICES(...)                                                                               \
    .choices = (const char *const[])                                                               \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }

static const struct field lack_fields[] = {
    {"features", &type_names, IN_FORM(lacks[LACK_FEATURE]), .choices = feature_names},
    {"commands", &type_names, IN_FORM(lacks[LACK_COMMAND])},
    {"directives", &type_names, IN_FORM(lacks[LACK_DIRECTIVE])},
    {"info", &type_names, IN_FORM(lacks[LACK_INFO_FIELD])},
    {0},
};

static const struct field form_fields[] = {
    {"name", &type_text, IN_FORM(name), .is_required = true},
    {"command", &type_command, IN_FORM(command), .is_required = true},
    {"like", &type_like, IN_FORM(like)},
    {"version", &type_text, IN_FORM(version)},
    {"flag", &type_text, IN_FORM(flag)},
    {"config", &type_settings, IN_FORM(config)},
    {"rename", &type_renamings, IN_FORM(rename)},
    {"leave_out", &type_names, IN_FORM(lacks[LACK_TUNING])},
    {"info", &type_renamings, IN_FORM(info)},
    {"lacks", &type_record, .members = lack_fields},
    {"replication", &type_given_choice, IN_FORM(replication), CHOICES("redis", "own")},
    {"catch_up", &type_given_choice, IN_FORM(catch_up), CHOICES("offsets", "marker")},
    {0},
};

static const struct field form_field = {"a server", &type_record, .members = form_fields};

static struct settings joined(struct scenario *memory, struct settings first,
                              struct settings second)
{
    for (size_t i = 0; i < second.count; i++) {
        scenario_set(memory, &first, second.items[i].name, second.items[i].value);
    }
    return first;
}

static const struct lack *lacks_of(struct scenario *memory, const struct form *form)
{
    size_t count = 0;
    while (form->like->lacks[count].names != NULL) {
        count++;
    }
    struct lack *lacks = scenario_allocate(memory, count + LACK_KIND_COUNT + 1, sizeof *lacks);
    memcpy(lacks, form->like->lacks, count * sizeof *lacks);
    for (enum lack_kind kind = 0; kind < LACK_KIND_COUNT; kind++) {
        if (form->lacks[kind] != NULL) {
            lacks[count++] = (struct lack){kind, form->lacks[kind], 0};
        }
    }
    return lacks;
}

/* {here} is the file's folder, and a program that is given by a path is looked for there too. */
static const char **command_of(struct scenario *memory, struct command_line command)
{
    const char **words = scenario_allocate(memory, command.count + 1, sizeof *words);
    const struct setting here = {"here", path_beside(memory, memory->path, "."), 0};
    for (size_t i = 0; i < command.count; i++) {
        char *word = placeholders_fill(command.args[i], (struct settings){&here, 1});
        words[i] = scenario_keep(memory, slice_of(word));
        free(word);
    }
    if (strchr(words[0], '/') != NULL && !slice_starts_with(command.args[0], "{here}")) {
        words[0] = path_beside(memory, memory->path, words[0]);
    }
    return words;
}

static void build(struct description *description, const struct form *form)
{
    struct scenario *memory = &description->memory;
    struct driver *driver = &description->driver;
    const char **command = command_of(memory, form->command);
    *driver = *form->like;
    driver->name = form->name;
    driver->arguments = command + 1;
    driver->flag_format = form->flag;
    driver->config = joined(memory, driver->config, form->config);
    driver->renamed = joined(memory, driver->renamed, form->rename);
    driver->info = joined(memory, driver->info, form->info);
    driver->lacks = lacks_of(memory, form);
    driver->can_be_sentinel = false;
    driver->has_cluster_mode = false;
    driver->has_own_directives = true;
    if (form->replication.given) {
        driver->has_own_replication = form->replication.value != 0;
    }
    if (form->catch_up.given) {
        driver->has_no_offsets = form->catch_up.value != 0;
    }
    description->server = (struct server){
        .driver = driver,
        .version =
            form->version != NULL ? server_parse_version(slice_of(form->version)) : INT32_MAX,
        .program = command[0],
    };
    snprintf(description->server.title, sizeof description->server.title, "%s", form->name);
}

static bool mentions(const struct driver *driver, const char *placeholder)
{
    for (const char *const *word = driver->arguments; *word != NULL; word++) {
        if (strstr(*word, placeholder) != NULL) {
            return true;
        }
    }
    return false;
}

/* A server that is not told its place would listen to the world, or use its usual data. */
static bool check_placement(const struct server *server, struct error *error)
{
    static const char *const ways[][2] = {{"bind", "{host}"}, {"port", "{port}"}, {"dir", "{dir}"}};
    if (!mentions(server->driver, "{config}") && !mentions(server->driver, "{flags}")) {
        return error_set(error, "'command' needs {config} or {flags}, to pass the directives");
    }
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        bool is_left_out = server_lacks(server, LACK_DIRECTIVE, ways[i][0]) ||
                           server_lacks(server, LACK_TUNING, ways[i][0]);
        if (is_left_out && !mentions(server->driver, ways[i][1])) {
            return error_set(error, "without the directive '%s', 'command' needs %s", ways[i][0],
                             ways[i][1]);
        }
    }
    return true;
}

bool is_description(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot != NULL && slice_is_among(slice_of(dot), ".yaml .yml");
}

bool description_parse(struct description *description, const char *path, struct slice yaml,
                       struct error *error)
{
    *description = (struct description){0};
    description->memory.path = scenario_keep(&description->memory, slice_of(path));
    struct reader reader = {&description->memory, error};
    struct form form = {.like = &unknown_driver};
    struct item root;
    bool ok = document_parse(&root, path, yaml, error) &&
              field_read(&reader, &form_field, &root, &form) &&
              (is_printable(slice_of(form.name)) ||
               reader_mismatch(&reader, form_fields, item_find(&root, "name"), "a line of text"));
    if (ok) {
        build(description, &form);
        ok = check_placement(&description->server, error) ||
             reader_locate(&reader, item_find(&root, "command"));
    }
    item_free(&root);
    return ok;
}

void description_free(struct description *description)
{
    scenario_free(&description->memory);
}
