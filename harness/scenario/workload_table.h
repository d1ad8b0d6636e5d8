/*
 * Every kind of workload. Define WORKLOAD(ID, name) before including this. A scenario calls the
 * kind `name`, and its file in harness/workload/ defines `name_workload`.
 */
WORKLOAD(REGISTER, register)
WORKLOAD(COUNTER, counter)
WORKLOAD(LOCK, lock)
WORKLOAD(SESSION, session)
WORKLOAD(CACHE, cache)
WORKLOAD(FIELDS, fields)
WORKLOAD(MIXED, mixed)
WORKLOAD(EVENTS, events)
WORKLOAD(ANY, any)
#undef WORKLOAD
