/* Bots, devices and names from User-Agent headers, with the installed ua-parser rules. */
#include "clicks/agent.h"
#include "clicks/agent_rules.h"
#include "support/settings.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define WEBKIT "AppleWebKit/537.36 (KHTML, like Gecko) "
#define WINDOWS "Mozilla/5.0 (Windows NT 10.0; Win64; x64) " WEBKIT "Chrome/126.0.0.0 Safari/537.36"
#define ANDROID(model) "Mozilla/5.0 (Linux; Android 13; " model ") " WEBKIT "Chrome/126.0.0.0 "
#define PHONE(model) ANDROID(model) "Mobile Safari/537.36"
#define APPLE(platform) "Mozilla/5.0 (" platform ") AppleWebKit/605.1.15 (KHTML, like Gecko) "
#define IPHONE APPLE("iPhone; CPU iPhone OS 17_5 like Mac OS X")
#define SAFARI "Version/17.5 Mobile/15E148 Safari/604.1"

static int load_rules(void **state G_GNUC_UNUSED)
{
    Problem problem = {0};
    return !settings_parse("[site]\nbase_url = https://s.example\n"
                           "secret = 0123456789abcdef0123456789abcdef\n",
                           NULL, &problem) ||
           !agents_load(&problem) || !agents_load(&problem);
}

static void assert_bots(const char *const *headers, size_t count, bool are_bots)
{
    for (size_t i = 0; i < count; i++)
        if (agent_glance(headers[i]).is_bot != are_bots ||
            agent_parse(headers[i]).is_bot != are_bots)
            fail_msg("misjudged: %s", headers[i]);
}

static void crawlers_and_previews_are_bots(void **state G_GNUC_UNUSED)
{
    static const char *const headers[] = {
        "WhatsApp/2.0",
        "Twitterbot/1.0",
        "Mastodon/4.2",
        "http.rb/5.1.1 (Mastodon/4.2.1; +https://social.example/)",
        "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)",
        "Slack-ImgProxy 0.19",
        "TelegramBot (like TwitterBot)",
        "Mozilla/5.0 (compatible; Discordbot/2.0; +https://discordapp.com)",
        "facebookexternalhit/1.1",
        "Mozilla/5.0 (compatible; Bluesky Cardyb/1.1)",
        "Mozilla/5.0 (Windows NT 6.1; WOW64) SkypeUriPreview Preview/0.5",
        PHONE("CUBOT X30") " (compatible; Googlebot/2.1)",
        WINDOWS " (+https://unheard-of.example/about)",
        WINDOWS " (operator@unheard-of.example)",
    };
    assert_bots(headers, G_N_ELEMENTS(headers), true);
}

static void people_and_their_tools_are_not(void **state G_GNUC_UNUSED)
{
    static const char *const headers[] = {
        NULL,
        "",
        "curl/8.5.0",
        "Wget/1.21.3",
        "python-requests/2.31.0",
        "Go-http-client/2.0",
        "okhttp/4.12.0",
        "PostmanRuntime/7.39.0",
        "Google-HTTP-Java-Client/1.44.1 (gzip)",
        "node-fetch/1.0 (+https://github.com/bitinn/node-fetch)",
        "Mozilla/5.0 (compatible; MSIE 10.0; Windows NT 6.2; Trident/6.0)",
        WINDOWS,
        WINDOWS " Slack/4.39.95 Electron/31.1.0",
        PHONE("CUBOT X30"),
        PHONE("CUBOT_NOTE_7"),
        PHONE("Pixel 8") " Telegram-Android/10.14.5",
        PHONE("Pixel 8") " (Ecosia android@126.0.0.0)",
        PHONE("Pixel 8") " Instagram 339.0.0.30 Android (34/14; Google/google; Pixel 8; en_GB)",
        IPHONE "Mobile/15E148 [FBAN/FBIOS;FBAV/470.0;FBDV/iPhone15,2]",
        IPHONE "Mobile/15E148 [LinkedInApp]/9.29",
        IPHONE "Mobile/15E148 [Pinterest/iOS]",
    };
    assert_bots(headers, G_N_ELEMENTS(headers), false);
}

static void browsers_systems_and_devices_are_named(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][4] = {
        {WINDOWS, "Chrome", "Windows", "Desktop"},
        {WINDOWS " Edg/126.0.0.0", "Edge", "Windows", "Desktop"},
        {PHONE("K"), "Chrome Mobile", "Android", "Mobile"},
        {ANDROID("SM-X710") "Safari/537.36", "Chrome", "Android", "Tablet"},
        {IPHONE SAFARI, "Mobile Safari", "iOS", "Mobile"},
        {APPLE("iPad; CPU OS 17_5 like Mac OS X") SAFARI, "Mobile Safari", "iOS", "Tablet"},
        {APPLE("Macintosh; Intel Mac OS X 10_15_7") "Version/17.5 Safari/605.1.15", "Safari",
         "macOS", "Desktop"},
        {"Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
         "Firefox", "Linux", "Desktop"},
        {"Mozilla/5.0 (X11; FreeBSD amd64; rv:128.0) Gecko/20100101 Firefox/128.0", "Firefox",
         "FreeBSD", "Desktop"},
        {"curl/8.5.0", "curl", "Unknown", "Unknown"},
        {"\xff\xfe/1 CFNetwork", "Unknown", "Unknown", "Unknown"},
        {NULL, "Unknown", "Unknown", "Unknown"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Agent agent = agent_parse(cases[i][0]);
        assert_string_equal(agent.browser, cases[i][1]);
        assert_string_equal(agent.system, cases[i][2]);
        assert_string_equal(agent.device, cases[i][3]);
    }
}

static void a_glance_is_enough_for_a_links_rules(void **state G_GNUC_UNUSED)
{
    Agent phone = agent_glance(PHONE("K"));
    assert_true(agent_is(&phone, "android") && agent_is(&phone, "mobile"));
    assert_false(agent_is(&phone, "linux") || agent_is(&phone, "tablet"));
    Agent iphone = agent_glance(IPHONE SAFARI);
    assert_true(agent_is(&iphone, "ios"));
    assert_false(agent_is(&iphone, "macos") || agent_is(&iphone, "desktop"));
}

static void an_answer_is_remembered(void **state G_GNUC_UNUSED)
{
    Agent agent;
    assert_false(agent_recall(WINDOWS " Vivaldi/6.8.3", &agent));
    agent_parse(WINDOWS " Vivaldi/6.8.3");
    assert_true(agent_recall(WINDOWS " Vivaldi/6.8.3", &agent));
    assert_string_equal(agent.browser, "Vivaldi");
}

static void made_up_names_do_not_crowd_out_real_ones(void **state G_GNUC_UNUSED)
{
    assert_string_equal(agent_parse("Notes/1 CFNetwork").browser, "Notes");
    for (int i = 0; i < 600; i++) {
        g_autofree char *header = g_strdup_printf("App%d/1 CFNetwork", i);
        agent_parse(header);
    }
    assert_string_equal(agent_parse("Latecomer/1 CFNetwork").browser, "Unknown");
    assert_string_equal(agent_parse("Mozilla/5.0 (X11) Gecko/2010 SeaMonkey/2.53.18").browser,
                        "SeaMonkey");
}

static void bad_rules_name_the_setting(void **state G_GNUC_UNUSED)
{
    static const char *const files[] = {"", "a: [", "user_agent_parsers:\n  - regex: '('\n", NULL};
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "rules.yaml", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        assert_true(files[i] ? g_file_set_contents(path, files[i], -1, NULL) : !g_remove(path));
        Problem problem = {0};
        assert_null(agent_rules_read(path, &problem));
        assert_string_equal(problem.field, "clicks.user_agent_rules");
    }
    g_rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crawlers_and_previews_are_bots),
        cmocka_unit_test(people_and_their_tools_are_not),
        cmocka_unit_test(browsers_systems_and_devices_are_named),
        cmocka_unit_test(a_glance_is_enough_for_a_links_rules),
        cmocka_unit_test(an_answer_is_remembered),
        cmocka_unit_test(made_up_names_do_not_crowd_out_real_ones),
        cmocka_unit_test(bad_rules_name_the_setting),
    };
    return cmocka_run_group_tests(tests, load_rules, NULL);
}
