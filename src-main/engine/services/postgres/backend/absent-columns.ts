/** The columns that PostgreSQL 15 has and our views lack. To say that they do not exist would be false. */
export const ABSENT_COLUMNS: Readonly<Record<string, string>> = {
  pg_extension: 'extowner extnamespace extrelocatable extconfig extcondition',
  pg_namespace: 'nspowner nspacl',
  pg_settings: 'category short_desc extra_desc enumvals reset_val sourcefile sourceline',
  pg_database: `encoding datlocprovider datminmxid dattablespace datcollate datctype daticulocale
    datcollversion datacl`,
  pg_stat_database: `blks_read blks_hit tup_returned tup_fetched checksum_failures checksum_last_failure
    blk_read_time blk_write_time session_time active_time idle_in_transaction_time sessions sessions_abandoned
    sessions_fatal sessions_killed stats_reset`,
  pg_stat_user_tables: `seq_tup_read idx_tup_fetch n_tup_hot_upd n_mod_since_analyze n_ins_since_vacuum
    vacuum_count autovacuum_count analyze_count autoanalyze_count`,
  pg_statio_user_tables: `heap_blks_read heap_blks_hit idx_blks_read idx_blks_hit toast_blks_read toast_blks_hit
    tidx_blks_read tidx_blks_hit`,
  pg_index: `indnatts indnkeyatts indnullsnotdistinct indisexclusion indimmediate indisclustered indcheckxmin indisready
    indislive indisreplident indkey indcollation indclass indoption indexprs indpred`,
  pg_stat_wal_receiver: 'receive_start_lsn receive_start_tli',
  pg_roles: 'rolinherit rolbypassrls',
  pg_user: 'usecreatedb userepl usebypassrls',
  pg_tables: 'hasrules hastriggers rowsecurity',
  pg_class: `reltype reloftype relam reltablespace relallvisible reltoastrelid relhasindex relisshared
    relpersistence relnatts relchecks relhasrules relhastriggers relhassubclass relrowsecurity relforcerowsecurity
    relispopulated relreplident relispartition relrewrite relminmxid reloptions relpartbound`,
  'information_schema.tables': `self_referencing_column_name reference_generation user_defined_type_catalog
    user_defined_type_schema user_defined_type_name is_insertable_into is_typed commit_action`,
  'information_schema.columns': `table_catalog character_maximum_length character_octet_length numeric_precision
    numeric_precision_radix numeric_scale datetime_precision interval_type interval_precision character_set_catalog
    character_set_schema character_set_name collation_catalog collation_schema collation_name domain_catalog
    domain_schema domain_name udt_catalog udt_schema udt_name scope_catalog scope_schema scope_name
    maximum_cardinality dtd_identifier is_self_referencing is_identity identity_generation identity_start
    identity_increment identity_maximum identity_minimum identity_cycle is_generated generation_expression
    is_updatable`,
};
