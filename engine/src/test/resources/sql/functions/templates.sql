-- The rows in this file are PostgreSQL's. FunctionAnswersTest in remote/jdbc compares many more with a server.
SET TIME ZONE 'UTC';
-- error: 22007 Minutes are written MI
SELECT to_timestamp('2024-03-05 10:07:09', 'yyyy-MM-dd HH:mm:ss');
-- error: 22007 two different values
SELECT to_date('2024-03-05 10:00:00', 'yyyy-MM-dd HH:mm:ss');
-- error: 22007 12-hour clock
SELECT to_timestamp('2024-03-05 14:07', 'YYYY-MM-DD HH:MI');
-- error: 22007 ISO week
SELECT to_date('2024-10-05', 'IYYY-MM-DD');
-- error: 22008 day 30
SELECT to_date('2024-02-30', 'YYYY-MM-DD');
-- row: 2024-03-05 00:07:00+00 | 2069-01-02 | 2024-03-05 | 2024-03-05 | 2006-10-19 | 20245-01-02 | 2024-03-01
SELECT to_timestamp('2024-03-05 12:07', 'YYYY-MM-DD HH:MI'), to_date('69-1-2', 'YY-MM-DD'), to_date('2024-03-05 23:00 -05', 'YYYY-MM-DD HH24:MI OF'),
  to_date('2024-03-05T10:00', 'YYYY-MM-DD'), to_date('2006-42-4', 'IYYY-IW-ID'), to_date('20245-01-02', 'YYYY-MM-DD'), to_date('2024-03', 'YYYY-MM-DD');
-- row: 2024-07-01 20:00:00+00 | 2024-07-01 20:00:00+00 | 2024-07-01 11:00:00+00 | 2024-07-01 11:00:00+00
SELECT to_timestamp('2024-07-01 12 PST', 'YYYY-MM-DD HH24 TZ'), '2024-07-01 12:00 PST'::timestamptz, '2024-07-01 12:00 BST'::timestamptz, '2024-07-01 12:00 CET'::timestamptz;
-- error: 22007
SELECT '2024-07-01 12:00 IST'::timestamptz;
-- row: +00:00 UTC | 5TH Mar. III 2,024 AD | NULL
SELECT to_char(TIMESTAMPTZ '2024-01-05 13:07:09Z', 'TZH:TZM TZ'), to_char(DATE '2024-03-05', 'FMDDTH Mon. FMRM Y,YYY BC'), to_char(now(), '');
-- error: 22023 TIME has no YYYY
SELECT to_char(TIME '10:00', 'YYYY');
SET TIME ZONE 'Europe/Oslo';
-- row: +02:00 CEST | +01 cet
SELECT to_char(TIMESTAMPTZ '2024-07-05 13:07:09Z', 'TZH:TZM TZ'), to_char(DATE '2024-01-05', 'OF tz');
-- row: 2024-10-27 02:00:00+02 | 2024-10-26 20:30:00+02 | NULL
SELECT date_trunc('hour', t, 'Europe/Oslo'), date_trunc('day', t, 'Asia/Kolkata'), date_trunc('day', t, NULL) FROM (VALUES (TIMESTAMPTZ '2024-10-27 00:20Z')) v(t);
-- row: 0. | 2.67 | 2.68 | 1.23
SELECT to_char(0, 'FM9.99'), to_char(2.675e0, 'FM9.99'), to_char(2.675, 'FM9.99'), to_number('1.239', '9.99');
-- error: 22P02
SELECT to_number('12345', '999');
-- error: 22P02
SELECT to_number('1-2', '999');
-- row: "select" | E'a\\b' | 0.5 | 0.0 | 1.0 | -0.5
SELECT quote_ident('select'), quote_literal('a\b'), sind(30), cosd(90), tand(45), cosd(480);
-- error: 22023 as a name
SELECT format('%I', NULL);
-- row: a {} b | {"k": 1}
SELECT format('%s {} %s', 'a', 'b'), format('{"k": %s}', 1);
-- error: 22023 both
SELECT format('%s {}', 'a');
-- row: [p, ' ', q] | [] | [ab] | [a, NULL] | NULL
SELECT string_to_array('p q', NULL), string_to_array('', ','), string_to_array('ab', ''), string_to_array('ab', NULL, 'b'), string_to_array(NULL, ',');
-- row: 02:57:46.66658 | 00:01:30.5 | 1 day 05:00:00 | 1 day 02:00:00
SELECT INTERVAL '0.1234567891234 days', INTERVAL '1:30.5', INTERVAL '1 day 5' HOUR, INTERVAL '1 2:03:04' DAY TO HOUR;
-- error: 0A000 fewer digits
SELECT INTERVAL '1.2345' SECOND(2);
-- error: 0A000 fewer than 6 digits
SELECT '1.2345'::interval(2);
-- error: 22 trim_array
SELECT trim_array([1, 2], 3);
