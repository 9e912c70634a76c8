/** Text that means something to HTML, SQL, a shell, printf, JSON, HTTP or a terminal. It fits in a refusal. */
export const AWKWARD = `<img src=x onerror="window.ran=1"><b>Zoë 😀</b>'); DROP TABLE saves;-- $(touch ran) %s%n \\u0000 \r\nX-Made: 1\u001b[2J\u009b`;
