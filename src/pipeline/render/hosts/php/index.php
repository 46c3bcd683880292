<?php
// Answers OAI-PMH requests from the files beside it, and was written by oai-static.
//
// It checks the request, reads at most four files in {{ data }}/, and carries out the includes in
// them. It writes nothing, runs nothing, and contacts no other server. It needs PHP 8, and no
// extension. Records, sets and formats do not change it.

declare(strict_types=1);

const BASE_URL = {{ base_url|php }};
const PATH = {{ path|php }};
const PAGE_ADDRESS = {{ page_address|php }};
const VERSION = {{ version|php }};
const DATA = {{ data|php }};
// Below DATA. Each placeholder is filled in from the request.
const FILES = [
{% for name in ["plain_item", "hashed_item", "list_index", "list_page", "item_lookup", "list_lookup", "token_lookup"] %}
    {{ name|php }} => {{ files[name]|php }},
{% endfor %}
];
const VERB_FILES = {{ verb_files|php }};
// How many hexadecimal digits of SHA-256 name an item's file, and a list's folder.
const DIGITS = {{ digits|php }};
const IDENTIFIER_START = {{ id_start|php }};
const SETS_KEY = {{ sets_key|php }};
const LETTERS = {{ match.letters|php }};
const EARLIEST = {{ earliest|php }};
const LATEST = {{ latest|php }};
const OPENING = {{ opening|php }};
const CLOSING = {{ closing|php }};
const ERRORS = [
{% for code in ["badVerb", "badArgument", "badResumptionToken"] %}
    {{ code|php }} => {{ errors[code].xml|php }},
{% endfor %}
];
const FORMS = [
{% for form in forms %}
    {{ form|php }},
{% endfor %}
];
const LONGEST_QUERY = {{ longest_query }};
const BROWSER_TYPE = {{ browser_type|php }};

// These patterns match the bytes of UTF-8.
const HAS_VERB = {{ has_verb|php }};
const PLAIN_ID = {{ plain_id|join|php }};
const TOKEN = {{ token|one_line|php }};
const ANY_URI = {{ any_uri|one_line|php }};
const VALUES = [
{% for name, pattern in arguments|items %}
    {{ name|php }} => {{ pattern|one_line|php }},
{% endfor %}
];
const DIRECTIVE = '<!--#(\w+) (?:encoding="none" )?(?:\w+="([^"]*+)" )?'
    . '(?:value=(?|"([^"]*+)"|\'([^\']*+)\') )?-->';

/**
 * The groups of the first match, or nothing. No pattern holds the character that encloses them.
 * @return string[]
 */
function search(string $pattern, string $text): array
{
    if (preg_match("\x01{$pattern}\x01D", $text, $groups) === false) {
        throw new RuntimeException('A pattern cannot be matched.');
    }
    return $groups;
}

/** @return string[] */
function whole(string $pattern, string $text): array
{
    return search("^(?:$pattern)$", $text);
}

/**
 * The request's arguments, or the error that refuses it. PHP's own $_GET would hide an argument
 * that is repeated.
 * @return array<string, string>|string
 */
function parse(string $query): array|string
{
    $request = $names = $verbs = [];
    foreach (array_filter(explode('&', $query), 'strlen') as $pair) {
        [$name, $value] = array_map('urldecode', explode('=', $pair, 2) + [1 => '']);
        $request[$name] = $value;
        if ($name === 'verb') {
            $verbs[] = $value;
        } else {
            $names[] = $name;
        }
    }
    $isOfVerb = fn (array $form): bool => in_array($verbs[0], $form['verbs'], true);
    $forms = count($verbs) === 1 ? array_filter(FORMS, $isOfVerb) : [];
    if (!$forms) {
        return ERRORS['badVerb'];
    }
    $fits = fn (array $form): bool => !array_diff($form['required'], $names)
        && !array_diff($names, $form['required'], $form['optional']);
    if (
        strlen($query) > LONGEST_QUERY
        || search('%(?![0-9a-fA-F]{2})', $query)
        || array_unique($names) !== $names
        || !array_filter($forms, $fits)
    ) {
        return ERRORS['badArgument'];
    }
    foreach ($names as $name) {
        if (!whole(VALUES[$name], $request[$name])) {
            return ERRORS['badArgument'];
        }
    }
    if (isset($request['from'], $request['until'])) {
        ['from' => $from, 'until' => $until] = $request;
        if (strlen($from) !== strlen($until) || strcmp($from, $until) > 0) {
            return ERRORS['badArgument'];
        }
    }
    return $request;
}

function file_name(string $kind, string ...$parts): string
{
    return vsprintf(preg_replace('/\{[^}]*\}/', '%s', FILES[$kind]), $parts);
}

function digest(string $text, string $kind): string
{
    return substr(hash('sha256', $text), 0, DIGITS[$kind]);
}

function stamp(string $date, string $time): string
{
    return substr(preg_replace('/\D/', '', $date) . $time, 0, 14);
}

/**
 * The files that may answer, in the order to try them, and the variables that they read. Only the
 * last file can say that something does not exist. A bad token has none.
 * @param array<string, string> $request
 * @return array{string[], array<string, string>}
 */
function route(array $request): array
{
    [$verb, $prefix] = [$request['verb'], $request['metadataPrefix'] ?? ''];
    $kind = LETTERS[$verb] ?? null;
    if (isset($request['resumptionToken'])) {
        return route_of_token($request['resumptionToken'], $kind);
    }
    if (isset($request['identifier'])) {
        $name = $request['identifier'];
        $isLocal = str_starts_with($name, IDENTIFIER_START);
        $local = $isLocal ? substr($name, strlen(IDENTIFIER_START)) : '';
        $hash = digest($name, 'item');
        $file = whole(PLAIN_ID, $local)
            ? file_name('plain_item', $local[-1], $local)
            : file_name('hashed_item', $hash[0], $hash);
        return [[$file, FILES['item_lookup']], compact('name', 'verb', 'prefix')];
    }
    if ($kind === null) {
        return [[VERB_FILES[$verb]], []];
    }
    $name = $prefix . ':' . ($request['set'] ?? '');
    $lo = isset($request['from']) ? stamp($request['from'], '000000') : EARLIEST;
    $hi = isset($request['until']) ? stamp($request['until'], '235959') : LATEST;
    [$key, $tail] = ["{$lo}0000000000", isset($request['until']) ? "-$hi" : ''];
    return [
        [file_name('list_index', digest($name, 'list')), FILES['list_lookup']],
        compact('name', 'prefix', 'kind', 'key', 'lo', 'hi', 'tail'),
    ];
}

/** @return array{string[], array<string, string>} */
function route_of_token(string $token, ?string $kind): array
{
    if ($kind === null) {
        return [[FILES['token_lookup']], ['name' => SETS_KEY . $token]];
    }
    [, $name, $letter, $key, $lo, $tail] = whole(TOKEN, $token) + array_fill(0, 6, '');
    if ($letter !== $kind) {
        return [[], []];
    }
    [$hi, $last] = [$tail === '' ? LATEST : substr($tail, 1), '<resumptionToken/>'];
    $page = file_name('list_page', $name, $kind, $key);
    return [
        [$page, file_name('list_index', $name), FILES['token_lookup']],
        compact('name', 'kind', 'key', 'lo', 'hi', 'tail', 'last'),
    ];
}

/** Carries out the directives in the site's files. A record's own text can hold none. */
final class Includes
{
    /** @var array<string, string> */
    private array $variables = [
        'oai_root' => DATA,
        'oai_hex' => '\x',
        'oai_end' => '$',
        'oai_fault' => 'A file is cut short.',
    ];
    private string $output = '';
    private int $reads = 0;

    /** @param array<string, string> $request */
    public function answer(array $request): string
    {
        [$files, $variables] = route($request);
        if (!$files) {
            return ERRORS['badResumptionToken'];
        }
        foreach ($variables as $name => $value) {
            $this->variables["oai_$name"] = $value;
        }
        $this->runFirstOf(array_map(fn (string $file): string => DATA . "/$file", $files));
        if ($this->variables['oai_fault'] !== '') {
            throw new RuntimeException($this->variables['oai_fault']);
        }
        return $this->output;
    }

    /** @param string[] $paths */
    private function runFirstOf(array $paths): void
    {
        foreach ($paths as $path) {
            // No part of such a path can lead out of the folder.
            if (!whole(DATA . '(?:/[a-z0-9][a-z0-9_.-]*)+\.xml', $path) || ++$this->reads > 20) {
                throw new RuntimeException('A file of the site is damaged.');
            }
            $text = @file_get_contents(__DIR__ . "/$path");
            if ($text !== false) {
                $this->run($text);
                return;
            }
        }
        throw new RuntimeException("$path is missing.");
    }

    private function expand(string $template): string
    {
        $value = fn (array $found): string => $this->variables[$found[1]] ?? '';
        return preg_replace_callback('/\$\{?(\w+)\}?/', $value, $template);
    }

    private function holds(string $condition): bool
    {
        [$left, $right] = explode(' = ', $condition, 2) + [1 => null];
        $left = $this->expand($left);
        if ($right === null) {
            return $left !== '';
        }
        if ($right === '/$oai_order/' || $right === '/$oai_within/') {
            // Stamps of equal length, each before an x. It holds if they are in order.
            $before = '';
            foreach (array_slice(explode('x', $left), 0, -1) as $stamp) {
                if (!whole('\d+', $stamp) || strcmp($before, $stamp) > 0) {
                    return false;
                }
                $before = $stamp;
            }
            return true;
        }
        if (str_starts_with($right, '/')) {
            return search($this->expand(substr($right, 1, -1)), $left) !== [];
        }
        return $left === $right;
    }

    private function run(string $text): void
    {
        [$position, $isPrinting, $isChosen] = [0, true, false];
        $flags = PREG_SET_ORDER | PREG_OFFSET_CAPTURE;
        preg_match_all("\x01" . DIRECTIVE . "\x01", $text, $directives, $flags);
        foreach ($directives as $parts) {
            [$directive, $command, $subject, $value] = array_column($parts, 0) + [2 => '', ''];
            if ($isPrinting) {
                $this->output .= substr($text, $position, $parts[0][1] - $position);
            }
            $position = $parts[0][1] + strlen($directive);
            if ($command === 'if') {
                $isChosen = $isPrinting = $this->holds($subject);
            } elseif ($command === 'elif' || $command === 'else') {
                $isPrinting = !$isChosen && ($command === 'else' || $this->holds($subject));
                $isChosen = $isChosen || $isPrinting;
            } elseif ($command === 'endif') {
                $isPrinting = true;
            } elseif ($isPrinting && $command === 'set') {
                $this->variables[$subject] = $this->expand($value);
            } elseif ($isPrinting && $command === 'echo') {
                $this->output .= $this->variables[$subject] ?? '';
            } elseif ($isPrinting && $command === 'include') {
                $this->runFirstOf([$this->expand($subject)]);
            }
        }
        if ($isPrinting) {
            $this->output .= substr($text, $position);
        }
    }
}

function response(string $query): string
{
    $request = parse($query);
    $content = is_string($request) ? $request : (new Includes())->answer($request);
    $attributes = '';
    if (is_array($request) && whole(ANY_URI, $request['identifier'] ?? '')) {
        foreach ($request as $name => $value) {
            $attributes .= " $name=\"" . htmlspecialchars($value, ENT_COMPAT, 'UTF-8') . '"';
        }
    }
    $now = gmdate('Y-m-d\TH:i:s\Z');
    $echo = "<request$attributes>" . BASE_URL . '</request>';
    return OPENING . "$now</responseDate>\n$echo\n" . $content . CLOSING;
}

function say(int $status, string $message, string ...$headers): void
{
    array_map('header', [...$headers, 'Content-Type: text/plain; charset=utf-8']);
    http_response_code($status);
    echo "$message\n";
}

function send(string $xml): void
{
    header('Content-Type: text/xml; charset=utf-8');
    header('Vary: Accept-Encoding');
    $accepted = $_SERVER['HTTP_ACCEPT_ENCODING'] ?? '';
    $takesGzip = search('\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))', $accepted);
    if ($takesGzip && function_exists('gzencode') && !ini_get('zlib.output_compression')) {
        header('Content-Encoding: gzip');
        $xml = gzencode($xml, 1);
    }
    echo $xml;
}

function main(): void
{
    // A warning amid the XML would spoil it, and tell of the server's folders.
    if (function_exists('ini_set')) {
        ini_set('display_errors', '0');
    }
    // A harvester that is shown an old page can miss a change.
    header('Cache-Control: no-cache');
    $method = $_SERVER['REQUEST_METHOD'] ?? '';
    [$path, $query] = explode('?', $_SERVER['REQUEST_URI'] ?? '', 2) + [1 => ''];
    $path = rawurldecode($path);
    $isBrowser = $method === 'GET' && str_contains($_SERVER['HTTP_ACCEPT'] ?? '', BROWSER_TYPE);
    if ($path === PATH . '/' . VERSION['path']) {
        say(200, (string) VERSION['number'], VERSION['header'] . ': ' . VERSION['number']);
    } elseif (!in_array($path, [PATH, PATH . '/', PATH . '/index.php'], true)) {
        say(404, 'Not found.');
    } elseif (!in_array($method, ['GET', 'HEAD', 'POST'], true)) {
        say(405, 'Use GET or POST.', 'Allow: GET, HEAD, POST');
    } elseif ($isBrowser && !search(HAS_VERB, $query)) {
        $page = PAGE_ADDRESS . ($query === '' ? '' : "?$query");
        say(302, 'The records are at ' . PAGE_ADDRESS, "Location: $page");
    } else {
        if ($method === 'POST') {
            $query = (string) file_get_contents('php://input', false, null, 0, LONGEST_QUERY + 1);
        }
        try {
            send(response(substr($query, 0, LONGEST_QUERY + 1)));
        } catch (RuntimeException $cause) {
            $said = "The files of this OAI-PMH endpoint cannot be read. {$cause->getMessage()}";
            say(503, $said, 'Retry-After: 60');
        }
    }
}

main();
