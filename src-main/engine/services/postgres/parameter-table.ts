/**
 * PostgreSQL 15's parameters, so that a real name is never taken for a typing mistake. Each line has the name, who may
 * change it, the default, and what it takes: `bool`, `string`, a list of words, or a range with its unit.
 */
export const PARAMETER_TABLE = `
allow_in_place_tablespaces|superuser|off|bool
allow_system_table_mods|superuser|off|bool
application_name|user||string
archive_cleanup_command|sighup||string
archive_command|sighup||string
archive_library|sighup||string
archive_mode|postmaster|off|always,on,off
archive_timeout|sighup|0|integer 0 1073741823 s
array_nulls|user|on|bool
authentication_timeout|sighup|60|integer 1 600 s
autovacuum|sighup|on|bool
autovacuum_analyze_scale_factor|sighup|0.1|real 0 100
autovacuum_analyze_threshold|sighup|50|integer 0 2147483647
autovacuum_freeze_max_age|postmaster|200000000|integer 100000 2000000000
autovacuum_max_workers|postmaster|3|integer 1 262143
autovacuum_multixact_freeze_max_age|postmaster|400000000|integer 10000 2000000000
autovacuum_naptime|sighup|60|integer 1 2147483 s
autovacuum_vacuum_cost_delay|sighup|2|real -1 100 ms
autovacuum_vacuum_cost_limit|sighup|-1|integer -1 10000
autovacuum_vacuum_insert_scale_factor|sighup|0.2|real 0 100
autovacuum_vacuum_insert_threshold|sighup|1000|integer -1 2147483647
autovacuum_vacuum_scale_factor|sighup|0.2|real 0 100
autovacuum_vacuum_threshold|sighup|50|integer 0 2147483647
autovacuum_work_mem|sighup|-1|integer -1 2147483647 kB
backend_flush_after|user|0|integer 0 256 8kB
backslash_quote|user|safe_encoding|safe_encoding,on,off
backtrace_functions|superuser||string
bgwriter_delay|sighup|200|integer 10 10000 ms
bgwriter_flush_after|sighup|64|integer 0 256 8kB
bgwriter_lru_maxpages|sighup|100|integer 0 1073741823
bgwriter_lru_multiplier|sighup|2|real 0 10
block_size|internal|8192|integer 8192 8192
bonjour|postmaster|off|bool
bonjour_name|postmaster||string
bytea_output|user|hex|escape,hex
check_function_bodies|user|on|bool
checkpoint_completion_target|sighup|0.9|real 0 1
checkpoint_flush_after|sighup|32|integer 0 256 8kB
checkpoint_timeout|sighup|300|integer 30 86400 s
checkpoint_warning|sighup|30|integer 0 2147483647 s
client_connection_check_interval|user|0|integer 0 2147483647 ms
client_encoding|user|UTF8|string
client_min_messages|user|notice|debug5,debug4,debug3,debug2,debug1,log,notice,warning,error
cluster_name|postmaster||string
commit_delay|superuser|0|integer 0 100000
commit_siblings|user|5|integer 0 1000
composite_type_mismatch|superuser|error|error,warn,disabled
compute_query_id|superuser|auto|auto,regress,on,off
config_file|postmaster||string
constraint_exclusion|user|partition|partition,on,off
cpu_index_tuple_cost|user|0.005|real 0 1.79769e+308
cpu_operator_cost|user|0.0025|real 0 1.79769e+308
cpu_tuple_cost|user|0.01|real 0 1.79769e+308
cursor_tuple_fraction|user|0.1|real 0 1
data_checksums|internal|off|bool
data_directory|postmaster||string
data_directory_mode|internal|0700|integer 0 511
data_sync_retry|postmaster|off|bool
DateStyle|user|ISO, MDY|string
db_user_namespace|sighup|off|bool
deadlock_timeout|superuser|1000|integer 1 2147483647 ms
debug_assertions|internal|off|bool
debug_discard_caches|superuser|0|integer 0 0
debug_pretty_print|user|on|bool
debug_print_parse|user|off|bool
debug_print_plan|user|off|bool
debug_print_rewritten|user|off|bool
default_statistics_target|user|100|integer 1 10000
default_table_access_method|user|heap|string
default_tablespace|user||string
default_text_search_config|user|pg_catalog.english|string
default_toast_compression|user|pglz|pglz,lz4
default_transaction_deferrable|user|off|bool
default_transaction_isolation|user|read committed|serializable,repeatable read,read committed,read uncommitted
default_transaction_read_only|user|off|bool
dynamic_library_path|superuser|$libdir|string
dynamic_shared_memory_type|postmaster|posix|posix,sysv,mmap
effective_cache_size|user|524288|integer 1 2147483647 8kB
effective_io_concurrency|user|1|integer 0 1000
enable_async_append|user|on|bool
enable_bitmapscan|user|on|bool
enable_gathermerge|user|on|bool
enable_hashagg|user|on|bool
enable_hashjoin|user|on|bool
enable_incremental_sort|user|on|bool
enable_indexonlyscan|user|on|bool
enable_indexscan|user|on|bool
enable_material|user|on|bool
enable_memoize|user|on|bool
enable_mergejoin|user|on|bool
enable_nestloop|user|on|bool
enable_parallel_append|user|on|bool
enable_parallel_hash|user|on|bool
enable_partition_pruning|user|on|bool
enable_partitionwise_aggregate|user|off|bool
enable_partitionwise_join|user|off|bool
enable_seqscan|user|on|bool
enable_sort|user|on|bool
enable_tidscan|user|on|bool
escape_string_warning|user|on|bool
event_source|postmaster|PostgreSQL|string
exit_on_error|user|off|bool
extension_destdir|superuser||string
external_pid_file|postmaster||string
extra_float_digits|user|1|integer -15 3
force_parallel_mode|user|off|off,on,regress
from_collapse_limit|user|8|integer 1 2147483647
fsync|sighup|on|bool
full_page_writes|sighup|on|bool
geqo|user|on|bool
geqo_effort|user|5|integer 1 10
geqo_generations|user|0|integer 0 2147483647
geqo_pool_size|user|0|integer 0 2147483647
geqo_seed|user|0|real 0 1
geqo_selection_bias|user|2|real 1.5 2
geqo_threshold|user|12|integer 2 2147483647
gin_fuzzy_search_limit|user|0|integer 0 2147483647
gin_pending_list_limit|user|4096|integer 64 2147483647 kB
hash_mem_multiplier|user|2|real 1 1000
hba_file|postmaster||string
hot_standby|postmaster|on|bool
hot_standby_feedback|sighup|off|bool
huge_page_size|postmaster|0|integer 0 2147483647 kB
huge_pages|postmaster|try|off,on,try
ident_file|postmaster||string
idle_in_transaction_session_timeout|user|0|integer 0 2147483647 ms
idle_session_timeout|user|0|integer 0 2147483647 ms
ignore_checksum_failure|superuser|off|bool
ignore_invalid_pages|postmaster|off|bool
ignore_system_indexes|backend|off|bool
in_hot_standby|internal|off|bool
integer_datetimes|internal|on|bool
IntervalStyle|user|postgres|postgres,postgres_verbose,sql_standard,iso_8601
jit|user|on|bool
jit_above_cost|user|100000|real -1 1.79769e+308
jit_debugging_support|superuser-backend|off|bool
jit_dump_bitcode|superuser|off|bool
jit_expressions|user|on|bool
jit_inline_above_cost|user|500000|real -1 1.79769e+308
jit_optimize_above_cost|user|500000|real -1 1.79769e+308
jit_profiling_support|superuser-backend|off|bool
jit_provider|postmaster|llvmjit|string
jit_tuple_deforming|user|on|bool
join_collapse_limit|user|8|integer 1 2147483647
krb_caseins_users|sighup|off|bool
krb_server_keyfile|sighup|FILE:/etc/postgresql-common/krb5.keytab|string
lc_collate|internal|C.UTF-8|string
lc_ctype|internal|C.UTF-8|string
lc_messages|superuser|C.UTF-8|string
lc_monetary|user|C.UTF-8|string
lc_numeric|user|C.UTF-8|string
lc_time|user|C.UTF-8|string
listen_addresses|postmaster|localhost|string
lo_compat_privileges|superuser|off|bool
local_preload_libraries|user||string
lock_timeout|user|0|integer 0 2147483647 ms
log_autovacuum_min_duration|sighup|600000|integer -1 2147483647 ms
log_checkpoints|sighup|on|bool
log_connections|superuser-backend|off|bool
log_destination|sighup|stderr|string
log_directory|sighup|log|string
log_disconnections|superuser-backend|off|bool
log_duration|superuser|off|bool
log_error_verbosity|superuser|default|terse,default,verbose
log_executor_stats|superuser|off|bool
log_file_mode|sighup|384|integer 0 511
log_filename|sighup|postgresql-%Y-%m-%d_%H%M%S.log|string
log_hostname|sighup|off|bool
log_line_prefix|sighup|%m [%p] |string
log_lock_waits|superuser|off|bool
log_min_duration_sample|superuser|-1|integer -1 2147483647 ms
log_min_duration_statement|superuser|-1|integer -1 2147483647 ms
log_min_error_statement|superuser|error|debug5,debug4,debug3,debug2,debug1,info,notice,warning,error,log,fatal,panic
log_min_messages|superuser|warning|debug5,debug4,debug3,debug2,debug1,info,notice,warning,error,log,fatal,panic
log_parameter_max_length|superuser|-1|integer -1 1073741823 B
log_parameter_max_length_on_error|user|0|integer -1 1073741823 B
log_parser_stats|superuser|off|bool
log_planner_stats|superuser|off|bool
log_recovery_conflict_waits|sighup|off|bool
log_replication_commands|superuser|off|bool
log_rotation_age|sighup|1440|integer 0 35791394 min
log_rotation_size|sighup|10240|integer 0 2097151 kB
log_startup_progress_interval|sighup|10000|integer 0 2147483647 ms
log_statement|superuser|none|none,ddl,mod,all
log_statement_sample_rate|superuser|1|real 0 1
log_statement_stats|superuser|off|bool
log_temp_files|superuser|-1|integer -1 2147483647 kB
log_timezone|sighup|Etc/UTC|string
log_transaction_sample_rate|superuser|0|real 0 1
log_truncate_on_rotation|sighup|off|bool
logging_collector|postmaster|off|bool
logical_decoding_work_mem|user|65536|integer 64 2147483647 kB
maintenance_io_concurrency|user|10|integer 0 1000
maintenance_work_mem|user|65536|integer 1024 2147483647 kB
max_connections|postmaster|100|integer 1 262143
max_files_per_process|postmaster|1000|integer 64 2147483647
max_function_args|internal|100|integer 100 100
max_identifier_length|internal|63|integer 63 63
max_index_keys|internal|32|integer 32 32
max_locks_per_transaction|postmaster|64|integer 10 2147483647
max_logical_replication_workers|postmaster|4|integer 0 262143
max_parallel_maintenance_workers|user|2|integer 0 1024
max_parallel_workers|user|8|integer 0 1024
max_parallel_workers_per_gather|user|2|integer 0 1024
max_pred_locks_per_page|sighup|2|integer 0 2147483647
max_pred_locks_per_relation|sighup|-2|integer -2147483648 2147483647
max_pred_locks_per_transaction|postmaster|64|integer 10 2147483647
max_prepared_transactions|postmaster|0|integer 0 262143
max_replication_slots|postmaster|10|integer 0 262143
max_slot_wal_keep_size|sighup|-1|integer -1 2147483647 MB
max_stack_depth|superuser|2048|integer 100 2147483647 kB
max_standby_archive_delay|sighup|30000|integer -1 2147483647 ms
max_standby_streaming_delay|sighup|30000|integer -1 2147483647 ms
max_sync_workers_per_subscription|sighup|2|integer 0 262143
max_wal_senders|postmaster|10|integer 0 262143
max_wal_size|sighup|1024|integer 2 2147483647 MB
max_worker_processes|postmaster|8|integer 0 262143
min_dynamic_shared_memory|postmaster|0|integer 0 2147483647 MB
min_parallel_index_scan_size|user|64|integer 0 715827882 8kB
min_parallel_table_scan_size|user|1024|integer 0 715827882 8kB
min_wal_size|sighup|80|integer 2 2147483647 MB
old_snapshot_threshold|postmaster|-1|integer -1 86400 min
output_plugin_libraries|superuser|pgoutput, test_decoding|string
parallel_leader_participation|user|on|bool
parallel_setup_cost|user|1000|real 0 1.79769e+308
parallel_tuple_cost|user|0.1|real 0 1.79769e+308
password_encryption|user|scram-sha-256|md5,scram-sha-256
plan_cache_mode|user|auto|auto,force_generic_plan,force_custom_plan
port|postmaster|5432|integer 1 65535
post_auth_delay|backend|0|integer 0 2147 s
pre_auth_delay|sighup|0|integer 0 60 s
primary_conninfo|sighup||string
primary_slot_name|sighup||string
promote_trigger_file|sighup||string
quote_all_identifiers|user|off|bool
random_page_cost|user|4|real 0 1.79769e+308
recovery_end_command|sighup||string
recovery_init_sync_method|sighup|fsync|fsync,syncfs
recovery_min_apply_delay|sighup|0|integer 0 2147483647 ms
recovery_prefetch|sighup|try|off,on,try
recovery_target|postmaster||string
recovery_target_action|postmaster|pause|pause,promote,shutdown
recovery_target_inclusive|postmaster|on|bool
recovery_target_lsn|postmaster||string
recovery_target_name|postmaster||string
recovery_target_time|postmaster||string
recovery_target_timeline|postmaster|latest|string
recovery_target_xid|postmaster||string
recursive_worktable_factor|user|10|real 0.001 1e+06
remove_temp_files_after_crash|sighup|on|bool
restart_after_crash|sighup|on|bool
restore_command|sighup||string
restrict_nonsystem_relation_kind|user||string
row_security|user|on|bool
search_path|user|"$user", public|string
segment_size|internal|131072|integer 131072 131072 8kB
seq_page_cost|user|1|real 0 1.79769e+308
server_encoding|internal|UTF8|string
server_version|internal|15.13 (Debian 15.13-0+deb12u1)|string
server_version_num|internal|150013|integer 150013 150013
session_preload_libraries|superuser||string
session_replication_role|superuser|origin|origin,replica,local
shared_buffers|postmaster|16384|integer 16 1073741823 8kB
shared_memory_size|internal|143|integer 0 2147483647 MB
shared_memory_size_in_huge_pages|internal|72|integer -1 2147483647
shared_memory_type|postmaster|mmap|sysv,mmap
shared_preload_libraries|postmaster||string
ssl|sighup|off|bool
ssl_ca_file|sighup||string
ssl_cert_file|sighup|server.crt|string
ssl_ciphers|sighup|HIGH:MEDIUM:+3DES:!aNULL|string
ssl_crl_dir|sighup||string
ssl_crl_file|sighup||string
ssl_dh_params_file|sighup||string
ssl_ecdh_curve|sighup|prime256v1|string
ssl_key_file|sighup|server.key|string
ssl_library|internal|OpenSSL|string
ssl_max_protocol_version|sighup||,TLSv1,TLSv1.1,TLSv1.2,TLSv1.3
ssl_min_protocol_version|sighup|TLSv1.2|TLSv1,TLSv1.1,TLSv1.2,TLSv1.3
ssl_passphrase_command|sighup||string
ssl_passphrase_command_supports_reload|sighup|off|bool
ssl_prefer_server_ciphers|sighup|on|bool
standard_conforming_strings|user|on|bool
statement_timeout|user|0|integer 0 2147483647 ms
stats_fetch_consistency|user|cache|none,cache,snapshot
superuser_reserved_connections|postmaster|3|integer 0 262143
synchronize_seqscans|user|on|bool
synchronous_commit|user|on|local,remote_write,remote_apply,on,off
synchronous_standby_names|sighup||string
syslog_facility|sighup|local0|local0,local1,local2,local3,local4,local5,local6,local7
syslog_ident|sighup|postgres|string
syslog_sequence_numbers|sighup|on|bool
syslog_split_messages|sighup|on|bool
tcp_keepalives_count|user|0|integer 0 2147483647
tcp_keepalives_idle|user|0|integer 0 2147483647 s
tcp_keepalives_interval|user|0|integer 0 2147483647 s
tcp_user_timeout|user|0|integer 0 2147483647 ms
temp_buffers|user|1024|integer 100 1073741823 8kB
temp_file_limit|superuser|-1|integer -1 2147483647 kB
temp_tablespaces|user||string
TimeZone|user|Etc/UTC|string
timezone_abbreviations|user||string
trace_notify|user|off|bool
trace_recovery_messages|sighup|log|debug5,debug4,debug3,debug2,debug1,log,notice,warning,error
trace_sort|user|off|bool
track_activities|superuser|on|bool
track_activity_query_size|postmaster|1024|integer 100 1048576 B
track_commit_timestamp|postmaster|off|bool
track_counts|superuser|on|bool
track_functions|superuser|none|none,pl,all
track_io_timing|superuser|off|bool
track_wal_io_timing|superuser|off|bool
transaction_deferrable|user|off|bool
transaction_isolation|user|read committed|serializable,repeatable read,read committed,read uncommitted
transaction_read_only|user|off|bool
transform_null_equals|user|off|bool
unix_socket_directories|postmaster|/var/run/postgresql|string
unix_socket_group|postmaster||string
unix_socket_permissions|postmaster|511|integer 0 511
update_process_title|superuser|on|bool
vacuum_cost_delay|user|0|real 0 100 ms
vacuum_cost_limit|user|200|integer 1 10000
vacuum_cost_page_dirty|user|20|integer 0 10000
vacuum_cost_page_hit|user|1|integer 0 10000
vacuum_cost_page_miss|user|2|integer 0 10000
vacuum_defer_cleanup_age|sighup|0|integer 0 1000000
vacuum_failsafe_age|user|1600000000|integer 0 2100000000
vacuum_freeze_min_age|user|50000000|integer 0 1000000000
vacuum_freeze_table_age|user|150000000|integer 0 2000000000
vacuum_multixact_failsafe_age|user|1600000000|integer 0 2100000000
vacuum_multixact_freeze_min_age|user|5000000|integer 0 1000000000
vacuum_multixact_freeze_table_age|user|150000000|integer 0 2000000000
wal_block_size|internal|8192|integer 8192 8192
wal_buffers|postmaster|512|integer -1 262143 8kB
wal_compression|superuser|off|pglz,lz4,zstd,on,off
wal_consistency_checking|superuser||string
wal_decode_buffer_size|postmaster|524288|integer 65536 1073741823 B
wal_init_zero|superuser|on|bool
wal_keep_size|sighup|0|integer 0 2147483647 MB
wal_level|postmaster|replica|minimal,replica,logical
wal_log_hints|postmaster|off|bool
wal_receiver_create_temp_slot|sighup|off|bool
wal_receiver_status_interval|sighup|10|integer 0 2147483 s
wal_receiver_timeout|sighup|60000|integer 0 2147483647 ms
wal_recycle|superuser|on|bool
wal_retrieve_retry_interval|sighup|5000|integer 1 2147483647 ms
wal_segment_size|internal|16777216|integer 1048576 1073741824 B
wal_sender_timeout|user|60000|integer 0 2147483647 ms
wal_skip_threshold|user|2048|integer 0 2147483647 kB
wal_sync_method|sighup|fdatasync|fsync,fdatasync,open_sync,open_datasync
wal_writer_delay|sighup|200|integer 1 10000 ms
wal_writer_flush_after|sighup|128|integer 0 2147483647 8kB
work_mem|user|4096|integer 64 2147483647 kB
xmlbinary|user|base64|base64,hex
xmloption|user|content|content,document
zero_damaged_pages|superuser|off|bool
`;
