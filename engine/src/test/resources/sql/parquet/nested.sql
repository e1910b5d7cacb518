-- fixture: things
SELECT i,
  CASE WHEN i % 4 > 0 THEN {'a': i, 'b': {'c': CASE WHEN i % 3 > 0 THEN 'text ' || i END, 'd': [i, NULL]}} END AS record,
  CASE WHEN i % 5 > 0 THEN [range(i % 3), NULL, []] END AS lists,
  CASE WHEN i % 6 > 0 THEN MAP {'k' || i: [{'x': i * 1.5}], 'none': NULL} END AS pairs
FROM range(40) t(i);

SELECT * FROM things;
SELECT lists, pairs FROM things WHERE i % 7 = 3;
SELECT record.b.c FROM things WHERE record.a > 30;
SELECT count(*) FROM things WHERE record IS NULL;

-- fixture: variants
SELECT 1 AS id, {'a': 1, 'b': ['x', 'y']}::VARIANT AS v UNION ALL SELECT 2, 2.5::VARIANT;

-- row: 1 | {"a":1,"b":["x","y"]}
-- row: 2 | 2.5
SELECT * FROM variants ORDER BY id;
