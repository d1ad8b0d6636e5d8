/*
 * Every check, in the order in which they are shown and hear a surprise. Define both of these
 * before including it:
 *
 *   CHECK(ID, file, name, promise, evidence)   with a verdict of its own
 *   PART(file)                                 whose findings count for the check above it
 *
 * Each `file` defines `file_check`.
 */
CHECK(NOT_LINEARIZABLE, not_linearizable, "not-linearizable",
      "On one primary, each key behaves as if commands ran one at a time.",
      "operations on primaries")
PART(watch)
CHECK(LATE_READ, late_read, "late-read", "No node returns a value after its deadline.",
      "reads of keys with a deadline")
CHECK(EARLY_EXPIRY, early_expiry, "early-expiry",
      "No live key goes missing without a delete or an eviction.",
      "reads of keys before their deadline")
CHECK(RESURRECTION, resurrection, "resurrection",
      "A value that was deleted or has expired stays gone.", "reads of keys that had gone")
CHECK(STALE_READ, stale_read, "stale-read",
      "A replica's reads match a growing prefix of the stream.", "reads on replicas")
PART(stale_data)
PART(replica_offset)
CHECK(LOST_WRITE, lost_write, "lost-write",
      "Acknowledged writes stay, and WAIT counts only replicas that have them.",
      "WAITs and keys read after a failover or restart")
PART(acknowledgement)
PART(min_replicas)
PART(torn_reload)
PART(pause)
PART(hasty_stop)
PART(failed_save)
PART(missed_save)
PART(unwritten_change)
PART(role_setting)
CHECK(DOUBLE_LOCK, double_lock, "double-lock", "A lease has one holder at a time.", "leases")
CHECK(DIVERGENCE, divergence, "divergence",
      "Nodes at one replication ID and offset store the same keys, values and deadlines.",
      "keys compared")
PART(stream)
PART(torn_stream)
PART(key_count)
CHECK(REPLICA_EXPIRY, replica_expiry, "replica-expiry",
      "A replica removes keys only because of the stream or a resync.", "samples of replicas")
CHECK(STUCK, stuck, "stuck", "Once faults stop, every replica catches up.", "waits for replicas")
PART(refusal)
PART(ignored_command)
PART(slow_wait)
PART(needless_sync)
PART(dropped_link)
PART(missed_ping)
PART(replica_count)
PART(output_limit)
PART(automatic_snapshot)
CHECK(UNREAPED, unreaped, "unreaped",
      "A primary reaps what is due, within a time that suits its engine.",
      "looks at what a primary stores")
PART(deletion_word)
CHECK(MISSED_EVENT, missed_event, "missed-event",
      "A subscriber hears once of each key that expires or is evicted.", "events")
PART(missed_streamed_event)
PART(missed_message)
PART(missed_overwrite_event)
PART(missed_invalidation)
CHECK(BLOCKED_CLIENT, blocked_client, "blocked-client",
      "A client that waits to pop is served, told of a demotion, or timed out.", "blocking pops")
PART(blocked_reader)
CHECK(REPEATED_WRITE, repeated_write, "repeated-write",
      "A write that is sent again after a lost reply takes effect once.", "writes sent again")
PART(repeated_entry)
#undef CHECK
#undef PART
