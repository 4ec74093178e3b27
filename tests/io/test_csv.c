// Reading points from CSV: dialects, names and faults.
#include "fixture.h"

static void expect_csv(const char *text, const char *expected) {
    expect_table(read_points("points.CSV", text, strlen(text)), expected);
}

static void expect_fault(const char *text, int line, int column, const char *cause) {
    expect_refusal("bad.csv", text, strlen(text), line, column, cause);
}

TEST(every_dialect_gives_the_same_points) {
    static const char *const dialects[] = {
        "x,y,mass\n1.5,-2,3\n4,0.25,600\n",
        "\xef\xbb\xbf X , Y , MASS \r\n1.5, -2, 3\r\n4, .25, 6e2",
        "x;y;mass\n1,5;-2;3\n4;0,25;600\n",
        "x\ty\tmass\n1,5\t-2\t3\n4\t0,25\t600\n",
        "\"x\",\"y\",\"mass\"\n\"1,5\",\"-2\",\"3\"\n\"4\",\"0,25\",\"600\"\n",
        "# x y mass\n 1.5  -2\t3 \n# a remark\n4 0.25 600\n",
        "sep=;\nStars by x; y; and mass\n;;\nx;y;mass;\n\n1.5;-2;3;\n  \n4;0.25;600;\n;;;\n",
        "Stars by mass, x, y\nx;y;mass\n1,5;-2;3\n4;0,25;600\n",
        "//X|Y (m)|Mass [g]\r1.5|-2|3\r4|0.25|600\r",
        "id,P.x,P.y,mass\n7,1.5,-2,3\n9,4,0.25,600\n",
        "P(0),P(1),mass\n1.5,-2,3\n4,0.25,600\n",
    };
    for (int i = 0; i < COUNT_OF(dialects); i++)
        expect_csv(dialects[i], "P.x=1.5,4 P.y=-2,0.25 mass=3,600");
    assert_int_equal(recorder.warnings, 0);
}

TEST(columns_get_motes_names) {
    expect_csv("pos_x,pos_y,VX,VY,nx,ny,Color(0),Color.g,PartAge,r\n1,2,3,4,5,6,7,8,9,10",
               "P.x=1 P.y=2 vel.x=3 vel.y=4 N.x=5 N.y=6 Color.x=7 Color.y=8 PartAge=9 r=10");
    expect_csv("x,y,wind speed (m/s),2nd,a__b,class,gl_Size,on\n1,2,3,4,5,6,7,True",
               "P.x=1 P.y=2 wind_speed=3 _2nd=4 a_b=5 class_=6 _gl_Size=7 on=1");
    expect_csv("P.x,P.y,x,y\n1,2,3,4", "P.x=1 P.y=2 x=3 y=4");
    assert_int_equal(recorder.warnings, 0);

    expect_csv("x,y,온도\n1,2,3", "P.x=1 P.y=2 column_3=3");
    assert_contains(recorder.last_warning.message, "\"온도\" becomes the attribute column_3");
}

TEST(colours_become_linear) {
    expect_csv("x,y,R,G,B,A\n0,0,255,51,1,0.5",
               "P.x=0 P.y=0 Cd.r=1 Cd.g=0.0331048 Cd.b=0.000303527 Cd.a=0.5");
    expect_csv("x,y,red,green,blue\n0,0,1,0.2,0", "P.x=0 P.y=0 Cd.r=1 Cd.g=0.0331048 Cd.b=0");
    expect_csv("x,y,Cd.r,Cd.g,Cd.b\n0,0,4,0.2,0", "P.x=0 P.y=0 Cd.r=4 Cd.g=0.2 Cd.b=0");
}

TEST(integers_that_floats_would_round_stay_integers) {
    expect_csv("x,y,small,signed,wide\n16777217,0,1,16777217,4294967295\n0,0,2,-1,0",
               "P.x=1.67772e+07,0 P.y=0,0 small=1,2 signed:int=16777217,-1 wide:uint=4294967295,0");
    expect_csv("x,y,stamp\n0,0,1700000000001", "P.x=0 P.y=0 stamp=1.7e+12");
    assert_contains(recorder.last_warning.message, "rounded");
}

TEST(skipped_columns_give_warnings) {
    expect_csv("x,name,y\n1,\"a, \"\"b\"\"\nc\",2\n3,12,4\n5,,6\n7,d,8", "P.x=1,3,5,7 P.y=2,4,6,8");
    assert_contains(recorder.last_warning.message, "\"name\" holds text");
    assert_int_equal(recorder.last_warning.column, 3);

    expect_csv(",x,y\n0,1,2", "P.x=1 P.y=2");
    assert_contains(recorder.last_warning.message, "no name");
    expect_csv("x,y,heat\n", "P.x= P.y= heat=");
    assert_contains(recorder.last_warning.message, "no points");
}

TEST(errors_name_their_location_and_cause) {
    expect_fault("", 1, 1, "empty");
    expect_fault("1,2,3\n", 1, 1, "x,y,z");
    expect_fault("x,z\n1,2\n", 1, 1, "position");
    expect_fault("x,y,X\n1,2,3\n", 1, 5, "duplicate");
    expect_fault("x,y,v,v.z\n1,2,3,4\n", 1, 7, "duplicate");
    expect_fault("x,y\n1,2\n3,\n", 3, 3, "empty cell");
    expect_fault("x,y,heat\n1,2,n/a\n3,4,5\n", 2, 5, "\"n/a\" in column \"heat\"");
    expect_fault("x,y\n#N/A,2\n", 2, 1, "not a number");
    expect_fault("x,y\n1,-NaN\n", 2, 3, "finite");
    expect_fault("x,y\n1,1e39\n", 2, 3, "finite");
    expect_fault("x,y\n1,5,2,5\n", 2, 5, "semicolons");
    expect_fault("x,y,z\n1,2\n", 2, 4, "ends after 2");
    expect_fault("x,y\n1,\"2\n3,4\n", 2, 3, "quote");
    expect_fault("x\ty\n7\t1,234\n", 2, 3, "thousands");
    expect_fault("x;y\n1,5;3.000\n", 2, 5, "thousands");
    expect_fault("x,y,r,g,b\n0,0,-1,0,0\n", 1, 5, "colour");
}

TEST(too_many_columns_are_refused) {
    char header[2100] = "x,y";
    for (int i = 0; i < 1023; i++)
        memcpy(header + 3 + 2 * i, ",c", 3);
    expect_fault(header, 1, 2049, "at most 1024");
    assert_int_equal(error.status, MOTE_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(every_dialect_gives_the_same_points),
        FILE_TEST(columns_get_motes_names),
        FILE_TEST(colours_become_linear),
        FILE_TEST(integers_that_floats_would_round_stay_integers),
        FILE_TEST(skipped_columns_give_warnings),
        FILE_TEST(errors_name_their_location_and_cause),
        FILE_TEST(too_many_columns_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
