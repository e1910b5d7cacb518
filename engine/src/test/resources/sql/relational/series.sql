SELECT * FROM generate_series(1, 10, 3);
SELECT * FROM range(10, 1, -3);
SELECT * FROM range(5, 5);
SELECT * FROM generate_series(5, 1);
SELECT * FROM generate_series(1, NULL);
SELECT count(*), sum(i) FROM range(100000) r(i);
SELECT i FROM range(1000000000000) r(i) LIMIT 3 OFFSET 100;
SELECT n, i FROM (VALUES (0), (2), (NULL), (7)) v(n), LATERAL generate_series(1, n) s(i);
SELECT * FROM generate_series(TIMESTAMP '2024-01-31', TIMESTAMP '2024-06-01', INTERVAL '1 month');
SELECT * FROM range(TIMESTAMP '2024-01-02', TIMESTAMP '2024-01-01', INTERVAL '-6 hours');

-- row: -9223372036854775807
-- row: 0
-- row: 9223372036854775807
SELECT * FROM generate_series(-9223372036854775807, 9223372036854775807, 9223372036854775807);

-- error: 22023 zero
SELECT * FROM generate_series(1, 2, 0);
-- error: 22023 mix
SELECT * FROM generate_series(TIMESTAMP '2024-01-01', TIMESTAMP '2025-01-01', INTERVAL '1 month' - INTERVAL '30 days');

SELECT * FROM unnest([3, NULL, 1]) WITH ORDINALITY u(x, position);
SELECT id, x FROM (VALUES (1, ['a text that is not short', NULL]), (2, []), (3, NULL), (4, ['b', 'c', 'd', 'e'])) v(id, list), unnest(list) u(x);
SELECT x FROM unnest([[1, 2], NULL, []]) u(x);

-- row: 1 | a | NULL
-- row: 2 | NULL | NULL
SELECT * FROM unnest([1, 2], ['a'], CAST([] AS INTEGER[])) u(x, y, z);

SELECT i % 3 FROM range(10) r(i) INTERSECT ALL SELECT i % 5 FROM range(10) r(i);
SELECT nullif(i % 3, 0) FROM range(10) r(i) EXCEPT ALL SELECT nullif(i % 5, 0) FROM range(10) r(i);

SET TimeZone = 'Europe/Berlin';
SELECT * FROM generate_series(TIMESTAMPTZ '2024-03-30 12:00:00+01', TIMESTAMPTZ '2024-04-01 12:00:00+02', INTERVAL '1 day');
