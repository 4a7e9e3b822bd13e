/* The handlers that the route table names, a line for each file. */
#pragma once

#include "server/route.h"

Handler page_asset, page_favicon;
Handler page_home, page_shorten;
Handler page_login_form, page_log_in, page_log_out;
Handler page_invite_form, page_accept_invite, page_register_form, page_register;
Handler page_account, page_set_time_zone, page_change_password;
Handler page_keys, page_create_key, page_revoke_key, page_revoke_yourls_tokens;
Handler page_links, page_all_links;
Handler page_change_links, page_change_all_links;
Handler page_link, page_link_csv, page_link_qr;
Handler page_link_edit_form, page_edit_link, page_link_duplicate_form, page_duplicate_link,
    page_link_reset_form, page_reset_link, page_delete_link, page_restore_link, page_ban_link,
    page_unban_link;
Handler page_overview, page_overview_csv;
Handler page_import_form, page_import;
Handler page_export;
Handler page_report_form, page_send_report, page_report_queue, page_decide_report;
Handler page_users, page_invite_user, page_user, page_make_reset_link, page_set_standing,
    page_set_limits, page_hand_over, page_delete_user;
Handler page_domains, page_add_domain, page_domain, page_edit_domain, page_remove_domain;
Handler page_blocklist, page_block_host, page_unblock_host, page_load_host_list,
    page_unload_host_list;
