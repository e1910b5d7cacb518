CREATE TABLE t (id int, items int[], words text[]);
INSERT INTO t VALUES (1, [3, 1, NULL, 2], ['a', 'a rather long word']), (2, [], NULL), (3, NULL, [NULL]), (4, [0, 5, 5], ['b']);

SELECT id, list_transform(items, lambda x: x * id), list_filter(items, lambda x: x > id), list_apply(words, lambda w, i: w || i) FROM t;
SELECT id, [x + 1 FOR x IN items IF x <> 5], [[y + x + id FOR y IN items] FOR x IN items], [{'w': upper(w)} FOR w IN words] FROM t;
-- duckdb: SELECT list_filter(items, lambda x: x > 1 AND x < 5), list_transform(items, lambda x, i: x + i) FROM t
SELECT list_filter(items, x -> x > 1 AND x < 5), list_transform(items, (x, i) -> x + i) FROM t;
SELECT id % 2, list_transform(array_agg(id ORDER BY id), lambda x: x * 100 + sum(id)) FROM t GROUP BY 1;
SELECT id FROM t WHERE len(list_filter(items, lambda id: id = 5)) > 0;
SELECT len(list_filter(range(10000), lambda x: x % 7 = id)), [x FOR x IN generate_series(1, id)] FROM t;
SELECT [x + 1 FOR x IN items], [x + 2 FOR x IN items] FROM t;

-- Only an element that reaches an expression can make it fail.
SELECT [10 // x FOR x IN items IF x <> 0] FROM t;
-- error: 22012
SELECT [10 / x FOR x IN items] FROM t;
-- row: 8
SELECT count(DISTINCT r) FROM (SELECT unnest([random() FOR x IN [1, 2]]) AS r FROM t);

SELECT id, list_aggregate(items, 'sum'), list_aggregate(items, 'count'), list_aggregate(words, 'string_agg', '-'), list_median(items) FROM t;
SELECT list_first(items), list_last(items), list_count(items), list_sort(list_intersect(items, [5, 1])) FROM t WHERE id <> 3;
SELECT list_zip(items, words) FROM t;

-- error: 42601 needs a lambda
SELECT list_filter(items, true) FROM t;
-- error: 0A000 A subquery is not allowed in a lambda
SELECT [(SELECT x) FOR x IN items] FROM t;
-- error: 42804 needs a list
SELECT list_transform(id, lambda x: x) FROM t;
