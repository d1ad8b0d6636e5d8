/*
 * The commands whose meaning the checks know, for those who write workloads.
 *
 * Strings    GET MGET GETEX GETDEL GETSET STRLEN SET (every option, IFEQ too) SETNX SETEX PSETEX
 *            MSET APPEND INCR DECR INCRBY DECRBY DELEX (IFEQ) DELIFEQ
 * Any type   DEL UNLINK EXISTS TTL PTTL EXPIRETIME PEXPIRETIME PERSIST, the four EXPIREs with their
 *            options, FLUSHDB FLUSHALL
 * Fields     HSET HSETNX HGET HMGET HGETALL HEXISTS HDEL HINCRBY HTTL HPTTL HEXPIRETIME
 *            HPEXPIRETIME HPERSIST, the four HEXPIREs with their options, HSETEX HGETEX HGETDEL
 * Others     WAIT, SELECT, and any of the above between MULTI and EXEC
 *
 * Every other command is safe to send. The checks then assume nothing about the keys that it may
 * have written until they are next set or read, and the dumps still compare them.
 *
 * A lease is `SET key token NX PX ms` (or EX) that replies OK. Its holder gives it up or extends
 * it with one of the scripts below, sent with EVAL, or with the commands above.
 *
 * Findings are sharpest when no value is written twice, and a key has a few clients at a time.
 */
#pragma once

/* EVAL script 1 key token. Replies 1 if it deleted the key. */
#define SHAPE_RELEASE_SCRIPT                                                                       \
    "if redis.call('get',KEYS[1])==ARGV[1] then return redis.call('del',KEYS[1]) "                 \
    "else return 0 end"

/* EVAL script 1 key token ms. Replies 1 if it set the TTL. */
#define SHAPE_EXTEND_SCRIPT                                                                        \
    "if redis.call('get',KEYS[1])==ARGV[1] then return redis.call('pexpire',KEYS[1],ARGV[2]) "     \
    "else return 0 end"
