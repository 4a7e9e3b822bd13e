/* Telling bots and kinds of device by the words in a User-Agent header. The ua-parser rules are
 * too slow for a redirect, miss many link previews, and take HTTP libraries for crawlers. */
#include "clicks/agent.h"

/* Words are in lower case, and separated by bars. */

/* Said by no browser, in-app or not. */
static const char bot_words[] =
    "crawl|spider|scrap|slurp|preview|unfurl|archiv|index|scan|monitor|uptime|check|validat|"
    "verif|audit|probe|survey|research|inspect|extract|harvest|parser|fetcher|feed|rss|sitemap|"
    "screenshot|thumbnail|snapshot|prerender|headless|phantomjs|lighthouse|selenium|playwright|"
    "puppeteer|synthetic|externalhit|externalagent|facebookcatalog|google-|googleother|"
    "google favicon|imageproxy|imgproxy|mailproxy|embedly|iframely|vkshare|pingdom|gtmetrix|ptst/|"
    "statuscake|site24x7|newrelic|datadog|datanyze|catchpoint|dareboost|hotjar|netcraft|nutch|"
    "httrack|nikto|nmap|zgrab|sqlmap|openvas|nessus|acunetix|detectify|qualys|proofpoint|"
    "barracuda|mimecast|safelinks|chatgpt-|claude-|anthropic|perplexity-|cohere-|seo/|seo |"
    "favicon|webhook|metadata|opengraph|google web|linktiger|silktide|hardenize|securityheaders|"
    "mediapartners|apis-google|appengine-google|onebox|steamchat|externalads|github-camo|ips-agent|"
    "appinsights|siteimprove|outbrain|thousandeyes|printfriendly|prefetch proxy|manus-user";

/* Services whose own apps open links in a browser that also names them. Such a browser's header
 * starts with "Mozilla/"; that of the service's fetcher does not. */
static const char service_words[] =
    "whatsapp|mastodon|pleroma|akkoma|misskey|sharkey|friendica|gotosocial|lemmy|pixelfed|"
    "bluesky|cardyb|slack|telegram|discord|viber|skype|synapse|mattermost|rocket.chat|zulip|"
    "pinterest|tumblr|flipboard|kakaotalk|line-poker|hubspot|wordpress|google|yahoo|yandex|"
    "baidu|bitly|cloudflare|zabbix|nagios|prometheus|blackbox|kube-|miniflux|"
    "newsblur|netnewswire|inoreader|search|seo|analy|linkedin|disqus|hatena|nodeping|updown|"
    "uptrends|ssl labs|whatweb|sitesucker|webcop|brandwatch|newspaper";

/* Crawlers say where to reach their operators. */
static const char contact_words[] = "http://|https://|www.|mailto:|.com/|.com)|.org/|.org)|"
                                    ".net/|.net)|.io/|.io)|[at]|(at)";
/* So do these libraries. */
static const char library_words[] = "node-fetch|got (|got/|github.com/sindresorhus|httpie|"
                                    "restsharp|typhoeus|python-|github.com/go-resty|ky/";
/* Old browsers that call themselves compatible, as crawlers do. */
static const char compatible_browser_words[] = "msie|konqueror|opera|icab|omniweb|netfront|haiku|"
                                               "teleca|brew|midp";
/* Phones, apps and places that hold a bot's word by chance. */
static const char innocent_words[] = "cubot|abbott|botswana|bottom|talbot|roboto|botim|scandi|"
                                     "scansoft|indexeddb|checkout|buzzfeed|google-http|google-api";

/* A header in lower case, with a filter of the letter pairs in it that rules most words out. */
typedef struct {
    char text[AGENT_MAX_BYTES + 1];
    size_t length;
    bool has_pair[4096];
} Header;

static size_t pair_slot(const char *pair)
{
    return ((size_t)(pair[0] & 63) << 6) | (size_t)(pair[1] & 63);
}

static char *find_word(Header *header, const char *word, size_t length)
{
    for (size_t i = 0; i + 1 < length; i++)
        if (!header->has_pair[pair_slot(word + i)])
            return NULL;
    return memmem(header->text, header->length, word, length);
}

/* Where the first of `words` that the header holds is, or NULL. */
static char *find_any(Header *header, const char *words)
{
    for (const char *word = words;;) {
        const char *end = strchrnul(word, '|');
        char *found = find_word(header, word, (size_t)(end - word));
        if (found || !*end)
            return found;
        word = end + 1;
    }
}

static void header_read(Header *header, const char *user_agent)
{
    header->length = strnlen(user_agent, AGENT_MAX_BYTES);
    for (size_t i = 0; i < header->length; i++)
        header->text[i] = g_ascii_tolower(user_agent[i]);
    header->text[header->length] = '\0';
    memset(header->has_pair, 0, sizeof header->has_pair);
    for (size_t i = 0; i + 1 < header->length; i++)
        header->has_pair[pair_slot(header->text + i)] = true;
    for (char *word; (word = find_any(header, innocent_words));)
        while (g_ascii_isalpha(*word))
            *word++ = '_';
}

static bool has_mail_address(const Header *header)
{
    const char *at = strchr(header->text, '@');
    if (!at || !g_ascii_isalpha(at[1]))
        return false;
    const char *dot = at + 1 + strspn(at + 1, "abcdefghijklmnopqrstuvwxyz0123456789-");
    return dot[0] == '.' && g_ascii_isalpha(dot[1]);
}

static bool is_bot(Header *header)
{
    if (find_any(header, "bot") || find_any(header, bot_words))
        return true;
    bool is_browser_or_app = g_str_has_prefix(header->text, "mozilla/") ||
                             find_any(header, "opera|cfnetwork|dalvik|midp|elinks|links (");
    if (!is_browser_or_app && find_any(header, service_words))
        return true;
    if (find_any(header, contact_words) || has_mail_address(header))
        return !find_any(header, library_words);
    return find_any(header, "compatible;") && !find_any(header, compatible_browser_words);
}

Agent agent_glance(const char *user_agent)
{
    /* The first row that matches wins. */
    static const struct {
        const char *words;
        const char *system;
        const char *device;
    } platforms[] = {
        {"windows phone|iemobile|kaios|blackberry|bb10|symbian", AGENT_UNKNOWN, "Mobile"},
        {"smart-tv|smarttv|android tv|googletv|appletv|crkey|; aft|xbox|playstation|nintendo",
         AGENT_UNKNOWN, AGENT_UNKNOWN},
        {"ipad", "iOS", "Tablet"},
        {"iphone|ipod", "iOS", "Mobile"},
        {"android", "Android", NULL},
        {"windows nt|windows 9|win64|win32", "Windows", "Desktop"},
        {"macintosh|mac os x", "macOS", "Desktop"},
        {" cros ", "Chrome OS", "Desktop"},
        {"mobile|midp|opera mini|opera mobi", AGENT_UNKNOWN, "Mobile"},
        {"linux", "Linux", "Desktop"},
        {"x11", AGENT_UNKNOWN, "Desktop"},
    };

    Header header;
    header_read(&header, user_agent ? user_agent : "");
    Agent agent = {is_bot(&header), AGENT_UNKNOWN, AGENT_UNKNOWN, AGENT_UNKNOWN};
    for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++) {
        if (!find_any(&header, platforms[i].words))
            continue;
        agent.system = platforms[i].system;
        agent.device = platforms[i].device;
        /* Android's browsers say "Mobile" on a phone, and nothing on a tablet. */
        if (!agent.device)
            agent.device = find_any(&header, "tablet|safari|gecko/") && !find_any(&header, "mobile")
                               ? "Tablet"
                               : "Mobile";
        break;
    }
    return agent;
}

bool agent_is(const Agent *agent, const char *device)
{
    return g_ascii_strcasecmp(device, agent->device) == 0 ||
           g_ascii_strcasecmp(device, agent->system) == 0;
}
