#include "persist/output.h"

#include "base/disk.h"
#include "persist/rdb_format.h"

static void send(struct output *output, struct slice bytes)
{
    if (!output->failed && bytes.length > 0) {
        output->checksum = rdb_checksum(output->checksum, bytes);
        output->failed = !output->sink->write(output->sink, bytes, &output->error);
    }
}

void output_flush(struct output *output)
{
    send(output, buffer_slice(&output->pending));
    buffer_clear(&output->pending);
}

void output_write_through(struct output *output, struct slice bytes)
{
    output_flush(output);
    send(output, bytes);
}

bool output_finish(struct output *output, struct error *error)
{
    output_flush(output);
    buffer_free(&output->pending);
    if (output->failed) {
        *error = output->error;
    }
    return !output->failed;
}

static bool write_to_buffer(struct sink *sink, struct slice bytes, struct error *error)
{
    (void)error;
    buffer_append(CONTAINER_OF(sink, struct buffer_sink, sink)->buffer, bytes);
    return true;
}

struct buffer_sink buffer_sink(struct buffer *buffer)
{
    return (struct buffer_sink){{write_to_buffer}, buffer};
}

static bool write_to_file(struct sink *sink, struct slice bytes, struct error *error)
{
    return file_write(CONTAINER_OF(sink, struct file_sink, sink)->file, &bytes, error);
}

struct file_sink file_sink(struct file *file)
{
    return (struct file_sink){{write_to_file}, file};
}
