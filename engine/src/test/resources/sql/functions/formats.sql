CREATE TABLE m AS SELECT * FROM (VALUES (TIMESTAMP '2024-01-02 15:04:05.678'), (TIMESTAMP '1969-12-31 00:00:00'), (TIMESTAMP '2021-01-03 12:59:59.000001'), (NULL)) t(ts);
SELECT strftime(ts, '%a %A %b %B|%c|%x|%X|%f|%g|%G-%V-%u|%j|%I %p|%U %W %w|%y|%-d/%-m|100%% é'), strftime('%Y-%m', ts::DATE) FROM m;
SELECT strptime(strftime(ts, '%d %b %Y, %I:%M:%S.%f %p'), '%d %b %Y, %I:%M:%S.%f %p'), strptime(strftime(ts, '%Y%j'), '%Y%j') FROM m;
SELECT s, try_strptime(s, '%m/%d/%y') FROM (VALUES ('1/2/24'), ('12/31/69'), ('02/30/24'), ('1/2/24 x'), (''), (NULL)) t(s);
SELECT strptime('10:30', '%H:%M'), epoch(strptime('2024-01-01 10:00 +02:00', '%Y-%m-%d %H:%M %z'));
-- row: 000001000
SELECT strftime(ts, '%n') FROM m WHERE year(ts) = 2021;
-- error: 22007 does not fit
SELECT strptime('x', '%Y');
-- error: 22023 %Q
SELECT strftime(ts, '%Q') FROM m;

-- row: 2024-01-02 15:04:05.678 | Tuesday  , 2nd January 24 | TUE jan 03 pm Q1 002 01 | 15.04
SELECT to_char(ts, 'YYYY-MM-DD HH24:MI:SS.MS'), to_char(ts, 'Day, FMDDth FMMonth YY'), to_char(ts, 'DY mon HH12 am "Q"Q DDD IW'), to_char(ts::TIME, 'HH24.MI') FROM m WHERE year(ts) = 2024;
-- duckdb: SELECT DATE '2000-12-05', TIMESTAMPTZ '2011-12-18 23:38:00'
SELECT to_date('05 Dec 2000', 'DD Mon YYYY'), to_timestamp('2011/12/18 11:38 PM', 'YYYY-MM-DD HH12:MI AM');
-- row: [ 1,234.50] | [  -12] | [ 0012] | [  .50] | [1,234.5] | [ ##] | [12-] | [<12>] | [$ 5.00] | [+7.1%]
SELECT '[' || to_char(1234.5, '9,999.99') || ']', '[' || to_char(-12, '9999') || ']', '[' || to_char(12, '0000') || ']', '[' || to_char(0.5e0, '9.99') || ']', '[' || to_char(1234.5, 'FM999G999D99') || ']',
  '[' || to_char(123, '99') || ']', '[' || to_char(-12, '99MI') || ']', '[' || to_char(-12, '99PR') || ']', '[' || to_char(5, 'L9.00') || ']', '[' || to_char(7.06, 'FMS90.0%') || ']';
-- duckdb: SELECT -12454.8
SELECT to_number('12,454.8-', '99G999D9S');
-- error: 0A000
SELECT to_char(5, 'RN');

SELECT printf('%5d|%-5d|%05d|%x|%.2f|%8.1f|%e|%s|%5s|%.1s|%%', i, i, i, abs(i), f, f, f, s, s, s) FROM (VALUES (42, 2.675e0, 'ab'), (-7, -1e5, '')) t(i, f, s);
SELECT format('{} {:.2f} {:>5}|{:<4}|{:*^7}|{:,}|{:04d}|{{}}', 1, 2.5e0, 'a', 7, 'b', 1234567, 42), format('{1}{0}', 'a', DATE '2024-01-01'), format(NULL, 1);
-- row: a, "B c", 'it''s', NULL, ! | b a | "X" | '1'
SELECT format('%s, %I, %L, %L, %s!', 'a', 'B c', 'it''s', NULL, NULL), format('%2$s %1$s', 'a', 'b'), quote_ident('X'), quote_literal(1);
-- error: 22023
SELECT printf('%d %d', 1);
-- error: 22023
SELECT printf('%d', 'a');
