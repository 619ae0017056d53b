#include "watch/policy.h"

#include "base/check_testing.h"

static void owe(Policy *policy, const char *path) {
    policy_add_due(policy, (DueFile){str_from(path), .reason = S("why")}, true);
}

static void finish_file(Policy *policy, const char *path) {
    policy_run_event(policy, &(Event){.kind = EVENT_FILE_END, .path = str_from(path)});
}

static void expect_order(void **state, Policy *policy, OrderKind kind, const char *files) {
    WatchOrder order = policy_take_order(policy, *state);
    StrList paths = {0};
    for (size_t i = 0; i < order.files.count; i++)
        array_push(*state, &paths, order.files.items[i].path);
    assert_int_equal(order.kind, kind);
    assert_str(state, str_join(*state, paths, S(" ")), files);
}

static void expect_rest(void **state, Policy *policy) {
    policy_run_ended(policy);
    expect_order(state, policy, ORDER_NONE, "");
    policy_free(policy);
}

UNIT_TEST(waits_briefly_for_a_save_and_longer_for_a_burst) {
    Settling settling = {0};
    assert_int_equal(settling_wait_ms(&settling, 0), 0);
    settling_hear(&settling, 1000);
    settling_hear(&settling, 1010);
    assert_int_equal(settling_wait_ms(&settling, 1010), 15);
    settling.is_one_save = true;
    assert_int_equal(settling_wait_ms(&settling, 1010), 4);
    assert_int_equal(settling_wait_ms(&settling, 1014), 0);
    settling_hear(&settling, 1298);
    assert_int_equal(settling_wait_ms(&settling, 1298), 2);
    for (int i = 0; i < 100; i++) settling_hear(&settling, 1299);
    assert_int_equal(settling_wait_ms(&settling, 1299), 150);
    settling_hear(&settling, 3000);
    assert_int_equal(settling_wait_ms(&settling, 3000), 0);
}

UNIT_TEST(a_save_spares_a_young_run_but_a_key_does_not) {
    Policy policy = {0};
    owe(&policy, "a");
    expect_order(state, &policy, ORDER_AFFECTED, "a");
    assert_int_equal(policy_grace_ms(&policy, 100), 0);
    owe(&policy, "a");
    assert_int_equal(policy_grace_ms(&policy, 100), 500);
    assert_int_equal(policy_grace_ms(&policy, 700), 0);
    finish_file(&policy, "a");
    policy_run_ended(&policy);
    expect_order(state, &policy, ORDER_AFFECTED, "a");
    policy_ask(&policy, ORDER_ALL);
    assert_int_equal(policy_grace_ms(&policy, 100), 0);
    policy_free(&policy);
}

UNIT_TEST(postponed_files_stay_due_until_they_are_asked_for) {
    Policy policy = {0};
    DueFile slow = {S("slow"), S("why"), .is_postponed = true};
    policy_ask(&policy, ORDER_POSTPONED);
    policy_add_due(&policy, slow, true);
    expect_order(state, &policy, ORDER_NONE, "");
    owe(&policy, "a");
    expect_order(state, &policy, ORDER_AFFECTED, "a");
    policy_add_due(&policy, slow, true);
    assert_false(policy_take_cancel(&policy));
    policy_run_ended(&policy);
    policy_ask(&policy, ORDER_POSTPONED);
    expect_order(state, &policy, ORDER_POSTPONED, "slow");
    policy_run_cancelled(&policy);
    policy_run_ended(&policy);
    assert_int_equal(policy_postponed_count(&policy), 1);
    policy_ask(&policy, ORDER_ALL);
    expect_order(state, &policy, ORDER_ALL, "");
    policy_run_ended(&policy);
    assert_int_equal(policy_due_count(&policy), 0);
    assert_int_equal(policy_postponed_count(&policy), 0);
    expect_rest(state, &policy);
}

UNIT_TEST(changes_add_up_and_finished_files_are_not_repeated) {
    Policy policy = {0};
    owe(&policy, "c");
    owe(&policy, "a");
    owe(&policy, "b");
    assert_false(policy_take_cancel(&policy));
    expect_order(state, &policy, ORDER_AFFECTED, "a b c");
    finish_file(&policy, "a");
    owe(&policy, "d");
    assert_true(policy_take_cancel(&policy));
    assert_false(policy_take_cancel(&policy));
    finish_file(&policy, "b"); // by being cancelled
    expect_order(state, &policy, ORDER_NONE, "");
    policy_run_ended(&policy);
    policy_forget(&policy, S("c"));
    expect_order(state, &policy, ORDER_AFFECTED, "b d");
    expect_rest(state, &policy);
}

UNIT_TEST(a_file_that_is_affected_while_it_runs_is_repeated) {
    Policy policy = {0};
    owe(&policy, "a");
    owe(&policy, "b");
    expect_order(state, &policy, ORDER_AFFECTED, "a b");
    policy_add_due(&policy, (DueFile){S("a"), .reason = S("again")}, false);
    assert_false(policy_take_cancel(&policy));
    finish_file(&policy, "a");
    policy_run_ended(&policy);
    expect_order(state, &policy, ORDER_AFFECTED, "a");
    expect_rest(state, &policy);
}

UNIT_TEST(one_project_does_not_finish_a_file_of_several) {
    Policy policy = {0};
    policy_ask(&policy, ORDER_FIRST);
    expect_order(state, &policy, ORDER_FIRST, "");
    policy_run_includes(&policy, S("a"));
    policy_run_event(&policy, &(Event){.kind = EVENT_RESULT, .path = S("a"), .project = S("dom")});
    finish_file(&policy, "a");
    owe(&policy, "b");
    assert_true(policy_take_cancel(&policy));
    policy_run_ended(&policy);
    expect_order(state, &policy, ORDER_AFFECTED, "a b");
    expect_rest(state, &policy);
}

UNIT_TEST(a_save_never_cancels_the_users_run) {
    Policy policy = {0};
    owe(&policy, "a");
    expect_order(state, &policy, ORDER_AFFECTED, "a");
    policy_ask(&policy, ORDER_FAILED);
    assert_true(policy_take_cancel(&policy));
    policy_run_ended(&policy);
    expect_order(state, &policy, ORDER_FAILED, "");
    finish_file(&policy, "a"); // some of its tests
    policy_ask(&policy, ORDER_ALL);
    assert_false(policy_take_cancel(&policy));
    policy_run_ended(&policy);
    assert_int_equal(policy_due_count(&policy), 1);
    expect_order(state, &policy, ORDER_ALL, "");
    owe(&policy, "b");
    policy_pause(&policy, true);
    assert_false(policy_take_cancel(&policy));
    policy_pause(&policy, false);
    policy_run_ended(&policy);
    expect_order(state, &policy, ORDER_AFFECTED, "b");
    expect_rest(state, &policy);
}

UNIT_TEST(debts_wait_while_paused_held_or_dismissed) {
    Policy policy = {0};
    owe(&policy, "a");
    expect_order(state, &policy, ORDER_AFFECTED, "a");
    policy_pause(&policy, true);
    assert_true(policy_take_cancel(&policy));
    policy_run_cancelled(&policy);
    policy_run_ended(&policy);
    owe(&policy, "b");
    expect_order(state, &policy, ORDER_NONE, "");
    policy.is_held = true;
    policy_pause(&policy, false);
    expect_order(state, &policy, ORDER_NONE, "");
    policy.is_held = false;
    expect_order(state, &policy, ORDER_AFFECTED, "a b");
    policy_run_cancelled(&policy);
    policy_run_ended(&policy);
    expect_order(state, &policy, ORDER_NONE, "");
    owe(&policy, "c");
    expect_order(state, &policy, ORDER_AFFECTED, "a b c");
    expect_rest(state, &policy);
}
