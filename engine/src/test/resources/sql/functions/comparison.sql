-- fixture: v
SELECT * FROM (VALUES
  (1, 1, 'NaN'::DOUBLE, 1.50::DECIMAL(30,2), 'abcdefghijklmnop', DATE '2024-01-01', [1, 2], {'a': 1, 'b': 'x'}),
  (2, -2147483648, '-Infinity', -1e25, 'abcdefghijklmnoq', DATE '2024-01-02', [1, NULL], {'a': 1, 'b': NULL}),
  (3, 2147483647, -0e0, 1e25, 'é', DATE '0001-01-01', [], {'a': 0, 'b': 'y'}),
  (4, 2, 0e0, 1.49, '', DATE '9999-12-31', [1], {'a': NULL, 'b': 'x'}),
  (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL)) t(id, i, f, w, s, d, l, r);

SELECT a.id, b.id, a.i < b.i, a.f <= b.f, a.f = b.f, a.w > b.w, a.s >= b.s, a.s <> b.s, a.d != b.d, a.i < b.w FROM v a, v b;
SELECT a.id, b.id, a.l = b.l, a.l < b.l, a.r = b.r, a.r > b.r, a.l IS DISTINCT FROM b.l, a.f IS NOT DISTINCT FROM b.f FROM v a, v b;
SELECT a.id, b.id, greatest(a.i, b.i, 0), least(a.s, b.s), greatest(a.w, b.w), least(a.l, b.l), nullif(a.s, b.s), nullif(a.r, b.r) FROM v a, v b;
SELECT id, i > 1.5, i <= 1.5, i = 1.5, i <> 1.0, i < 3000000000, w >= 1.495, f > 1e308, f = 0, s > 'abcdefghijklmnop' FROM v;
SELECT id FROM v WHERE NOT (f < 100);
SELECT id FROM v WHERE i > 1.5 AND i < 2147483647;
SELECT id FROM v WHERE i NOT BETWEEN -5 AND 1;
SELECT id FROM v WHERE d < TIMESTAMP '2024-01-02 00:00:01' AND d >= TIMESTAMP '2024-01-01 00:00:01';
SELECT id FROM v WHERE d = TIMESTAMP '2024-01-01 12:00:00' OR d = '2024-01-02';
SELECT id, i IN (1, 2, 3), i IN (1, 2147483647), i NOT IN (1, NULL), i IN (1.5, 2.0), f IN ('NaN', 0), w IN (1.5, 1e25::DECIMAL(30,2)) FROM v;
SELECT id, s IN ('é', 'abcdefghijklmnop', ''), d IN ('2024-01-01', '0001-01-01'), l IN ([1], [1, 2]) FROM v;
SELECT id, coalesce(s, 'a long text for the rest'), coalesce(l, [9]), CASE WHEN id < 3 THEN r ELSE {'a': 7, 'b': s} END, CASE id WHEN 1 THEN 1 WHEN 2 THEN w END FROM v;
SELECT id, l IS NULL, s IS NOT NULL, (i > 1) IS NOT TRUE, NOT (i > 1), typeof(i), typeof(w) FROM v;
SELECT INTERVAL '1 month' = INTERVAL '30 days', INTERVAL '25 hours' > INTERVAL '1 day', INTERVAL '1 day' IN (INTERVAL '24 hours', INTERVAL '1 hour');
SELECT 'ffffffff-0000-0000-0000-000000000000'::UUID > '0fffffff-0000-0000-0000-000000000001'::UUID, TIME '10:00:00' < '10:00:01', true > false;
-- row: 2 | 1
SELECT num_nulls(1, NULL, NULL), num_nonnulls(1, NULL, NULL);
-- error: 22000 no good
SELECT CASE WHEN id = 3 THEN error('no good') END FROM v;
