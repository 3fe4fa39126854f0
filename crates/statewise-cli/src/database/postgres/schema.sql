-- The name and definition of each thing in the database, with no oids. Those below 16384 are
-- the server's own.
WITH spaces AS (
    SELECT oid FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'
), relations AS (
    SELECT * FROM pg_class WHERE oid >= 16384 AND relnamespace IN (TABLE spaces)
)
SELECT 'schema ' || oid::regnamespace, '' FROM spaces WHERE oid::regnamespace::text <> 'public'
UNION ALL
SELECT
    CASE relkind
        WHEN 'v' THEN 'view ' WHEN 'm' THEN 'materialized view ' WHEN 'c' THEN 'type ' ELSE 'table '
    END || r.oid::regclass,
    concat_ws(', ',
        (SELECT string_agg(concat_ws(' ',
            quote_ident(attname), format_type(atttypid, atttypmod),
            CASE WHEN attcollation NOT IN (0, 100) THEN 'COLLATE ' || attcollation::regcollation END,
            CASE WHEN attnotnull THEN 'NOT NULL' END,
            CASE attidentity WHEN 'a' THEN 'ALWAYS IDENTITY' WHEN 'd' THEN 'IDENTITY' END,
            CASE attgenerated WHEN '' THEN 'DEFAULT ' ELSE 'GENERATED ' END
                || pg_get_expr(adbin, adrelid)), ', ' ORDER BY attnum)
         FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
         WHERE attrelid = r.oid AND attnum > 0 AND NOT attisdropped),
        (SELECT string_agg(conname || ' ' || pg_get_constraintdef(oid), ', ' ORDER BY conname)
         FROM pg_constraint WHERE conrelid = r.oid),
        (SELECT 'PART OF ' || string_agg(inhparent::regclass::text, ' ' ORDER BY inhseqno)
         FROM pg_inherits WHERE inhrelid = r.oid),
        pg_get_expr(relpartbound, r.oid),
        'PARTITION BY ' || pg_get_partkeydef(r.oid),
        'AS' || pg_get_viewdef(r.oid),
        array_to_string(reloptions, ' '),
        CASE WHEN relpersistence = 'u' THEN 'UNLOGGED' END,
        CASE WHEN relrowsecurity THEN 'ROW LEVEL SECURITY' END,
        CASE WHEN NOT relispopulated THEN 'WITH NO DATA' END)
FROM relations r WHERE relkind IN ('r', 'p', 'f', 'v', 'm', 'c')
UNION ALL
SELECT 'index ' || r.oid::regclass, pg_get_indexdef(r.oid)
FROM relations r WHERE relkind IN ('i', 'I') AND NOT EXISTS (
    SELECT FROM pg_constraint WHERE conindid = r.oid AND contype IN ('p', 'u', 'x'))
UNION ALL
SELECT 'sequence ' || seqrelid::regclass,
    format('%s START %s INCREMENT %s MINVALUE %s MAXVALUE %s CACHE %s CYCLE %s',
        seqtypid::regtype, seqstart, seqincrement, seqmin, seqmax, seqcache, seqcycle)
FROM pg_sequence WHERE seqrelid IN (SELECT oid FROM relations)
UNION ALL
SELECT 'type ' || t.oid::regtype,
    concat_ws(', ',
        (SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder)
         FROM pg_enum WHERE enumtypid = t.oid),
        (SELECT 'RANGE OF ' || rngsubtype::regtype FROM pg_range WHERE rngtypid = t.oid),
        format_type(nullif(typbasetype, 0), typtypmod),
        CASE WHEN typnotnull THEN 'NOT NULL' END,
        'DEFAULT ' || typdefault,
        (SELECT string_agg(pg_get_constraintdef(oid), ', ' ORDER BY conname)
         FROM pg_constraint WHERE contypid = t.oid))
FROM pg_type t WHERE t.oid >= 16384 AND typtype IN ('e', 'd', 'r') AND typnamespace IN (TABLE spaces)
UNION ALL
SELECT 'function ' || p.oid::regprocedure,
    CASE prokind WHEN 'a' THEN 'AGGREGATE' ELSE pg_get_functiondef(p.oid) END
FROM pg_proc p WHERE p.oid >= 16384 AND pronamespace IN (TABLE spaces) AND NOT EXISTS (
    SELECT FROM pg_depend
    WHERE (classid, objid) = ('pg_proc'::regclass, p.oid) AND deptype IN ('e', 'i'))
UNION ALL
SELECT format('trigger %I on %s', tgname, tgrelid::regclass),
    pg_get_triggerdef(oid) || CASE tgenabled WHEN 'D' THEN ' DISABLED' ELSE '' END
FROM pg_trigger WHERE NOT tgisinternal AND tgrelid IN (SELECT oid FROM relations)
UNION ALL
SELECT format('rule %I on %s', rulename, ev_class::regclass), pg_get_ruledef(oid)
FROM pg_rewrite WHERE rulename <> '_RETURN' AND ev_class IN (SELECT oid FROM relations)
UNION ALL
SELECT format('policy %I on %s', polname, polrelid::regclass),
    format('FOR %s PERMISSIVE %s TO %s USING %s CHECK %s', polcmd, polpermissive,
        polroles::regrole[], pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid))
FROM pg_policy WHERE polrelid IN (SELECT oid FROM relations)
UNION ALL
SELECT 'extension ' || extname, extversion FROM pg_extension WHERE oid >= 16384
