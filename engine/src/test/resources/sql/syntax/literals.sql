-- columns: a INTEGER, b INTEGER, c BIGINT, d BIGINT, e HUGEINT, f DECIMAL(3,2), g DOUBLE, h DOUBLE
SELECT 2147483647 AS a, -2147483648 AS b, 2147483648 AS c, -9223372036854775808 AS d, 9223372036854775808 AS e, 1.50 AS f, 1e3 AS g,
  0.500000000000000000000000000000000000000000 AS h;
SELECT .5, 1. / 2, 0.001, 1_000_000, 1.5e-3, 1E+2, 00012, -0.0, 0.00;

-- row: 255
SELECT 0xFF;

-- error: 22003
SELECT 1e400;

-- Strings.
SELECT 'it''s', '', 'é😀', 'a\b', E'a\tb\\c\'d', $$it's$$, '-- no comment', '/* nor this */';
SELECT 'one'
  ' two';

-- row: éé😀😀A
SELECT E'\xC3\xA9\u00e9\U0001F600\uD83D\uDE00\101';

-- error: 22025
SELECT E'\xFF';

-- duckdb: SELECT '\xCA\xFE'::blob
SELECT x'cafe';

-- Typed literals, and the names of types.
SELECT DATE '2024-02-29', TIME '01:02:03.5', TIMESTAMP '2024-01-01 01:02:03', TIMESTAMP WITHOUT TIME ZONE '2024-01-01',
  TIMESTAMP WITH TIME ZONE '2024-01-01 00:00:00+02', TIMESTAMPTZ '2024-01-01 00:00:00Z', int '3', DOUBLE PRECISION '1.5',
  uuid '00000000-0000-0000-0000-000000000001';

-- columns: a SMALLINT, b BIGINT, c DOUBLE, d REAL, e DECIMAL(37,20), f DECIMAL(5,0), g VARCHAR, h INTEGER[][], i STRUCT(x INTEGER, y DATE[]), j MAP(VARCHAR, INTEGER), k INTEGER[]
SELECT NULL::int2 AS a, NULL::int8 AS b, NULL::double precision AS c, NULL::float4 AS d, NULL::numeric AS e, NULL::decimal(5) AS f,
  NULL::character varying(3) AS g, NULL::int[][] AS h, NULL::struct(x int, y date[]) AS i, NULL::map(text, int) AS j, NULL::int ARRAY AS k;

-- error: 42704 Did you mean "integer"
SELECT 1::intger;

-- error: 22023 line 1, column 11
SELECT 1::decimal(40, 2);

-- error: 22 line 1, column 8
SELECT DATE '2023-02-29';

-- error: 42846 Cannot cast DATE to INTEGER
SELECT DATE '2023-02-28'::int;

-- Intervals.
SELECT INTERVAL '1' DAY, INTERVAL 2 MONTHS, INTERVAL '1 year 2 days', INTERVAL '-3' HOUR, INTERVAL (1 + 2) MINUTE, INTERVAL 1 WEEK, '90 seconds'::interval;
SELECT DATE '2024-01-31' + INTERVAL (n) MONTH FROM (VALUES (1), (NULL)) t(n);

-- duckdb: SELECT INTERVAL '14 months', INTERVAL '1 day 02:03:04', INTERVAL '90 seconds', INTERVAL '90 days', INTERVAL '-2 days', INTERVAL '1.5 seconds'
SELECT INTERVAL '1-2' YEAR TO MONTH, INTERVAL '1 02:03:04' DAY TO SECOND, INTERVAL '1:30' MINUTE TO SECOND, INTERVAL '90' DAY (3), INTERVAL -2 DAY, INTERVAL '1.5' SECOND;

-- Lists, structs and maps.
SELECT [1, 2,], ARRAY[[1], [2, 3]], [1, 2.5], ['a', NULL], []::int[], [1, 2, 3][2], [1, 2, 3][2:], [1, 2, 3][:2], (ARRAY[1, 2, 3])[2:2], 'hello'[2:3];
SELECT {'a': 1, b: [2]}, {'a': {'b': 3}}.a.b, struct_pack(x := 1, y => 'z').y, (MAP {'k': 1})['k'], {'a': 1}['a'];

-- Comments.
SELECT /* a /* nested */ comment */ 1 /**/ + /*+ hint */ 2, -- to the end of the line
  3*/* between */4;
