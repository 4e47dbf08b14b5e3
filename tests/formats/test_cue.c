#include "client/formats/sheet.h"
#include "proto/json/cue.h"
#include "proto/json/parse.h"
#include "proto/json/print.h"
#include "tests/formats/text.h"

#include <json-c/json.h>

static cs_record record;

/* The cues here are written with ' for ", and printed without their rev and by. */
static cs_bytes unquoted(const char *text) {
    static char copy[1024];
    size_t size = strlen(text);
    require(size < sizeof copy);
    for (size_t i = 0; i <= size; i++)
        copy[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    return bytes_of(copy);
}

static void assert_prints(const char *cue, const char *expected) {
    cs_buffer out = {0}, wanted = {0};
    cs_error error = {0};
    if (cs_cue_read(unquoted(cue), NULL, &record, NULL, &error))
        fail_msg("%s: %s", cue, error.text);
    record.commit_us = record.time_us;
    cs_json_print_cue(&record, false, 0, &out);
    cs_write_raw(&wanted, unquoted(expected).data, strlen(expected) - 1);
    append(&wanted, ",\"rev\":0,\"by\":\"\"}\n");
    assert_string_equal(string_in(&out), string_in(&wanted));
    cs_buffer_free(&out);
    cs_buffer_free(&wanted);
}

TEST(every_kind_of_cue_prints_as_it_was_written) {
    static const char *const cues[] = {
        "{'t':0,'camera':'main','set':{'target':1,'bone':'chest','distance':3,'anchor':[0,1,-0.5]}"
        "}",
        "{'t':2.000001,'camera':'a/b','set':{'yaw':-0.001},'blend':1.5,'ease':'linear','turns':-1}",
        "{'t':2,'camera':'\\'<b>\\\\','set':{'target':'none','group':[],'rail':'none','rail_follow'"
        ":true}}",
        "{'t':2,'camera':'カメラ','set':{'group':[0,9007199254740992,'9007199254740993']},'if_"
        "exists':true}",
        "{'t':3,'rail':'track','points':[[0,1,0],[4,1,0.0001]],'loop':true}",
        "{'t':3,'rail':'track','points':[],'loop':false}",
        "{'t':5,'take':'wide','blend':1}",
        "{'t':7,'mark':'kick-off'}",
        "{'t':8,'cancel':12}",
        "{'t':8,'roster':'18446744073709551615','name':'Ada'}",
        "{'t':8,'roster':0,'name':null}",
        "{'t':9,'remove':'main'}",
        "{'t':9,'camera':'a','set':{'avoid_style':'steer','roll':-12.5,'weights':[2,0.5],'radii':[]"
        "}}",
        "{'t':9,'rail':'move','points':[[0,1,0],[4,1,0]],'loop':false,'keys':[{'time':0,'heading':"
        "90,'tilt':-5,'roll':10,'fov':50,'straight':true},{'time':2.5}]}",
        "{'t':12.5,'clock':80.25,'rate':1.000001}",
        "{'t':12.5,'clock':-3,'rate':0,'late':0.02}",
        "{'t':14,'mark':'frag','players':[4,2]}",
        "{'t':60,'rewind':122.5,'for':4,'speed':0.5}",
        "{'t':60,'rewind':-2,'relative':false,'speed':0}",
        "{'t':66,'live':true}",
        "{'t':70,'level':'0123456789abcdef0123456789abcdef'}",
        "{'t':70,'level':null}",
    };
    for (size_t i = 0; i < sizeof cues / sizeof *cues; i++)
        assert_prints(cues[i], cues[i]);
}

TEST(a_cue_typed_loosely_reads_like_a_clean_one) {
    assert_prints(
        "{ 'T':'1.50', 'Camera':'Main', 'SET':{'Bone':'Left Hand','FOV':' 4e1','anchor':['1',2,3],"
        "'Rail_Follow':True,'target':null,'group':'2,3',}, 'Blend':'2', 'ease':'LINEAR'} // why",
        "{'t':1.5,'camera':'Main','set':{'target':'none','bone':'left_hand','fov':40,'anchor':[1,2,"
        "3],"
        "'group':[2,3],'rail_follow':true},'blend':2,'ease':'linear'}");
}

TEST(an_id_above_2_to_the_53_keeps_every_digit) {
    assert_prints(
        "{'t':0,'camera':'a','set':{'target':18446744073709551615,'fallback':9007199254740993}}",
        "{'t':0,'camera':'a','set':{'target':'18446744073709551615','fallback':'9007199254740993'}"
        "}");
}

TEST(a_cue_with_no_time_is_for_now_or_for_later) {
    cs_cue_stamps stamps;
    assert_int_equal(cs_cue_read(unquoted("{'take':'a'}\n"), NULL, &record, &stamps, NULL), CS_OK);
    assert_true(!stamps.timed && record.time_us == 0 && record.flags == 0);
    assert_int_equal(cs_cue_read(unquoted("{'take':'a','in':2}"), NULL, &record, &stamps, NULL),
                     CS_OK);
    assert_true(!stamps.timed && record.time_us == 2000000 && record.flags == CS_RELATIVE);
}

TEST(a_bad_cue_is_refused_with_its_cause) {
    static const char *const cases[][2] = {
        {"{'camera':'a','set':{'distnace':1}}", "did you mean \"distance\""},
        {"{'camera':'a','set':{},'blnd':1}", "did you mean \"blend\""},
        {"{'camera':'a','yaw':1}", "inside \"set\""},
        {"{'camera':'a','set':{'blend':1}}", "beside \"set\""},
        {"{\xe2\x80\x9ctake\xe2\x80\x9d:'a'}", "curly quote"},
        {"{'camera':'a'}", "needs \"set\""},
        {"{'camera':'a','set':{'fov':180}}", "1 to 179"},
        {"{'camera':'a','set':{'yaw':NaN}}", "NaN"},
        {"{'camera':'a','set':{'yaw':1e999}}", "finite"},
        {"{'camera':'a','set':{'yaw':null}}", "null"},
        {"{'camera':'a','set':{'yaw':true}}", "true"},
        {"{'camera':'a','set':{'anchor':[1,2]}}", "three numbers"},
        {"{'camera':'a','set':{'bone':2}}", "head, neck"},
        {"{'camera':'a','set':{'target':18446744073709551616}}", "out of range"},
        {"{'camera':'a','set':{'target':'18446744073709551616'}}", "whole number"},
        {"{'camera':'a','set':{'target':9007199254740993.0}}", "whole number"},
        {"{'camera':'a','set':{'target':-1}}", "whole number"},
        {"{'camera':'a','set':{'target':1.5}}", "whole number"},
        {"{'camera':'a','set':{'yaw':1,'yaw':2}}", "twice"},
        {"{'camera':'a','set':{'yaw':1,'YAW':2}}", "twice"},
        {"{'camera':'a\\u0000b','set':{}}", "control character"},
        {"{'camera':'a\\u001b[2J','set':{}}", "control character"},
        {"{'camera':'a','set':{},'turns':0.5}", "whole number"},
        {"{'camera':'a','set':{},'blend':-1}", "blend"},
        {"{'camera':'a','set':{},'take':'a'}", "does not go with"},
        {"{'remove':'a','blend':1}", "does not go with"},
        {"{'t':-1,'mark':'a'}", "t must be"},
        {"{'t':1}", "needs one of"},
        {"{'rail':'r','points':[[0,0,0]]}", "2 to 256"},
        {"{'t':0,'player':1,'head':[0,0,0]}", "a track"},
        {"{'mark':'a'", "ends before"},
        {"{'mark':'a'}{'mark':'b'}", "column 13"},
        {"[1]", "not a list"},
        {"'mark'", "JSON object"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cs_error error = {0};
        assert_int_equal(cs_cue_read(unquoted(cases[i][0]), NULL, &record, NULL, &error),
                         CS_E_INVALID);
        assert_contains(error.text, cases[i][1]);
    }
}

TEST(a_record_of_an_unknown_kind_prints_nothing) {
    cs_buffer out = {0};
    cs_record_init(&record, 20);
    cs_json_print_cue(&record, false, 0, &out);
    assert_true(out.size == 0 && !out.failed);
}

TEST(the_table_has_a_row_for_each_parameter) {
    cs_buffer out = {0};
    cs_json_print_params(&out);
    json_object *rows = json_tokener_parse(string_in(&out));
    assert_int_equal(json_object_array_length(rows), CS_PARAM_END - 1);
    assert_contains(
        string_in(&out),
        "\"name\":\"distance\",\"type\":\"number\",\"default\":2.5,\"min\":0,\"max\":10000");
    json_object_put(rows);
    cs_buffer_free(&out);
}

static void assert_sheet_fails(cs_bytes text, size_t line, const char *cause) {
    cs_buffer log = {0};
    cs_fault fault;
    assert_true(cs_sheet_read(text, &log, &fault) < 0);
    assert_contains(fault.error.text, cause);
    assert_int_equal(fault.line, line);
    assert_null(log.data);
}

TEST(a_fault_in_a_sheet_has_the_line_that_it_was_written_on) {
    assert_sheet_fails(unquoted("{'t':5,'take':'wdie'}\r\n\r\n{'t':0,'camera':'wide','set':{}}"), 1,
                       "did you mean \"wide\"");
    assert_sheet_fails(unquoted("# a\r{'t':0,'mark':'a'}\r{'mark':'b'}"), 3, "needs \"t\"");
    assert_sheet_fails(unquoted("{'t':1,'mark':'a','rev':4}\n{'t':2,'cancel':4}"), 2, "\"rev\":4");
    assert_sheet_fails(unquoted("\nHIERARCHY"), 2, "not a camsync log, nor a cue sheet");
}

TEST(a_line_over_the_limit_is_refused) {
    cs_buffer text = {0};
    uint8_t *line = cs_write_space(&text, CS_LINE_MAX + 1);
    require(line);
    memset(line, '{', text.size);
    assert_sheet_fails(cs_written(&text), 1, "the limit is 1048576");
    cs_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_cue_prints_as_it_was_written),
        cmocka_unit_test(a_cue_typed_loosely_reads_like_a_clean_one),
        cmocka_unit_test(an_id_above_2_to_the_53_keeps_every_digit),
        cmocka_unit_test(a_cue_with_no_time_is_for_now_or_for_later),
        cmocka_unit_test(a_bad_cue_is_refused_with_its_cause),
        cmocka_unit_test(a_record_of_an_unknown_kind_prints_nothing),
        cmocka_unit_test(the_table_has_a_row_for_each_parameter),
        cmocka_unit_test(a_fault_in_a_sheet_has_the_line_that_it_was_written_on),
        cmocka_unit_test(a_line_over_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
