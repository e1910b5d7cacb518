CREATE TABLE t (id int, name text, moment timestamp);
INSERT INTO t VALUES (1, 'martha', '2024-01-31 10:00:00.4446'), (2, 'marhta', '2023-02-28 23:59:59.9'), (3, 'd.x+on', '2025-02-28 10:00:00'), (4, NULL, NULL);

SELECT date(moment), date_sub('month', moment, DATE '2024-02-29'), date_sub('year', TIMESTAMP '2024-02-29', moment), date_sub('hour', moment, DATE '2024-01-01') FROM t;
-- row: 2024-01-31 10:00:00.445 | 2024-01-31 10:00:00
-- row: 2023-02-28 23:59:59.9 | 2023-03-01 00:00:00
SELECT moment::timestamp(3), CAST(moment AS timestamp(0) without time zone) FROM t WHERE id < 3;
-- row: 2020-01-05 | 2020-01-05 | 2020-09-05 10:30:00 | 3 days 00:05:00 | NULL
SELECT 'Jan 5, 2020'::date, '05-JAN-2020'::date, '5 September 2020 10:30'::timestamp, make_interval(mins => 5, days => 3), TRY_CAST('Feb 30, 2020' AS date);
SELECT range(DATE '2024-01-31', DATE '2024-04-01', INTERVAL 1 MONTH), range(TIMESTAMP '2024-01-03', TIMESTAMP '2024-01-01', INTERVAL '-1 day');

SELECT jaro_similarity(name, 'martha'), jaro_winkler_similarity(name, 'marthas'), hamming(name, 'martha'), regexp_full_match(name, regexp_escape(name)) FROM t;
SELECT fmod(-id, 3), fdiv(-id, 3), struct_insert({'a': id}, b := name), map_concat(MAP {'a': 1, 'b': 2}, MAP {'b': id}) FROM t;
-- row: [a, NULL, b] | NULL | [1] | 1 | 98 | bc | 7
SELECT string_to_array('a,,b', ',', ''), quote_nullable(NULL), trim_array([1, 2, 3], 2), array_lower([1], 1), get_byte('abc'::bytea, 1), substring('abc'::bytea, 2), '7'::pg_catalog.int4;
SELECT generate_subscripts([4, 5, 6], 1);

SELECT geomean(id), weighted_avg(length(name), id), fsum(id), min(name, 2), max(id, 3), arg_max(name, id, 2), arg_min(id, moment, 2) FROM t WHERE id < 4;
-- duckdb: SELECT id, exp(avg(ln(id)) OVER w), first_value(name ORDER BY id DESC) OVER w FROM t WINDOW w AS (ORDER BY id)
SELECT id, geomean(id) OVER w, first_value(name ORDER BY id DESC) OVER w FROM t WINDOW w AS (ORDER BY id);
-- error: 42883 at line 1, column 8
SELECT geomean(id, 2) FROM t;
-- error: 42883 (line 2, column 3)
SELECT
  geomean(name) FROM t;

-- row: 2024-02-29 | NULL | NULL | a-
SELECT (DATE '2024-02-01' + INTERVAL '1 month - 1 day')::date, format('{}', NULL), printf('%s', NULL), format('%s-%s', 'a', NULL);
