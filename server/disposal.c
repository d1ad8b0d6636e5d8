#include "server/disposal.h"

struct database_job {
    struct job job;
    struct database *database;
};

static void free_database(struct job *job)
{
    database_free(CONTAINER_OF(job, struct database_job, job)->database);
}

static void finish_database(struct job *job)
{
    free(CONTAINER_OF(job, struct database_job, job));
}

void dispose_entry(struct node *node, struct entry *entry, enum removal_cause cause)
{
    (void)node, (void)cause;
    entry_free(entry);
}

void dispose_database(struct node *node, struct database *database, bool lazily)
{
    if (!lazily) {
        database_free(database);
        return;
    }
    struct database_job *job = NEW(struct database_job);
    *job = (struct database_job){{.work = free_database, .done = finish_database}, database};
    host_submit_job(node->host, JOB_QUEUE_FREE, &job->job);
}
