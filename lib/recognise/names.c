/* A name is read from left to right, and at each place the longest word of the table is taken, so
 * that "headband" is not a head and "chair" is not hair. */
#include "recognise/names.h"

#include "base/text.h"

#include <string.h>

/* Words are parted by spaces. One that starts with ^ must start a word of the name, and one that
 * ends with $ must end one, but for a plural's s: short words turn up inside many others. */
static const char *const vocabulary[TB_HINT_COUNT] = {
    [TB_HINT_NONE] = "chair surface interface brown browser clash flash slash splash ahead "
                     "skinned skinning unskinned 表面 裏面 両面 片面 里面 前面 後面 后面 側面 "
                     "侧面 背面 平面 画面 断面 地面 床面 面積 発光 发光 發光 全体 本体 物体 立体 "
                     "目標 目标 項目 项目 番目 袖口 襟口 领口 手首 足首 乳首 손목 발목",
    [TB_HINT_BODY] = "body torso ^karada 体 體 身 胴 몸 바디",
    [TB_HINT_SKIN] = "skin ^hada$ ^hand$ ^arm$ ^leg$ ^ear$ finger ^nail$ 肌 皮肤 皮膚 肤 膚 素体 "
                     "手 腕 脚 腿 耳 爪 피부 스킨 살색",
    [TB_HINT_NECK] = "neck ^kubi$ 首 脖 颈 頸 목",
    [TB_HINT_HEAD] = "head ^atama 頭 头 あたま 머리 헤드",
    [TB_HINT_FACE] = "face facial ^kao$ 顔 颜 顏 脸 臉 面 かお フェイス 얼굴 페이스",
    [TB_HINT_NOSE] = "nose 鼻",
    [TB_HINT_CLOTH] =
        "cloth dress skirt shirt pants trouser jacket ^coat costume outfit uniform sleeve glove "
        "shoe boot ^sock stocking ribbon ^belt ^cape$ ^hat$ ^cap$ ^hood helmet armor armour "
        "weapon sword accessor ^acc$ ^tops$ bottoms onepiece glasses goggle eyewear eyepatch "
        "headband headphone headset headgear headpiece headdress hairpin hairband hairclip "
        "necklace necktie earring ^fuku$ 服 衣 裙 裤 褲 袖 靴 鞋 袜 襪 帽 襟 帯 带 飾 饰 武器 "
        "手袋 手套 腕輪 首輪 仮面 面具 眼鏡 眼镜 眼帯 髪飾 髪留 发饰 髮飾 头饰 頭飾 スカート "
        "リボン シャツ パンツ ズボン ブーツ ベルト ネクタイ メガネ めがね トップス アクセ "
        "ヘッドホン ヘッドセット 옷 의상 치마 바지 신발 모자 안경 장갑 머리띠 목걸이",
    [TB_HINT_HAIR] = "hair ^bangs ponytail twintail ahoge ^kami$ 髪 髮 发 头发 頭髮 刘海 瀏海 "
                     "马尾 アホ毛 あほ毛 呆毛 もみあげ ヘア ツインテ 머리카락 앞머리 뒷머리 "
                     "옆머리 헤어",
    [TB_HINT_MOUTH] = "mouth ^mth teeth tooth tongue ^jaw ^lip$ viseme ^kuchi 口 歯 齿 齒 牙 舌 "
                      "嘴 唇 顎 あご 입 치아 이빨 혀",
    [TB_HINT_EYE] = "eye ^iris pupil sclera cornea ^hitomi 目 眼 瞳 눈 홍채 동공",
    [TB_HINT_BLINK] = "blink ^wink まばたき 瞬き ウィンク ウインク ｳｨﾝｸ 眨眼 깜빡 윙크",
    [TB_HINT_BROW] = "brow eyebrow ^brw ^blw ^mayu 眉 まゆ 눈썹",
    [TB_HINT_LASH] = "lash eyelash eyeline ^matsuge ^matuge 睫 まつげ まつ毛 二重 眼线 眼線 "
                     "アイライン 속눈썹",
    [TB_HINT_BLUSH] = "blush cheek ^tear$ emotion 頬 颊 頰 照れ 赤面 青ざめ 涙 泪 脸红 臉紅 腮红 "
                      "チーク 홍조 눈물",
    [TB_HINT_EFFECT] = "outline shadow ^mask$ effect ^fx$ ^spa$ ^sph$ collider collision 輪郭 "
                       "描边 描邊 影 エフェクト 외곽선 그림자",
};

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

/* Words part at whatever is not a letter, and where the case rises, as in "leftEye". */
static bool parts_words(const char *name, const char *at) {
    if (at == name || !tb_is_letter(at[-1]) || !tb_is_letter(at[0])) {
        return true;
    }
    bool starts_capitalised = is_upper(at[0]) && tb_is_letter(at[1]) && !is_upper(at[1]);
    return starts_capitalised || (is_upper(at[0]) && !is_upper(at[-1]));
}

/* How many bytes at `at` match the word of `words` whose first letter is at `word`, or 0. */
static size_t match(const char *name, const char *at, const char *words, const char *word) {
    bool must_start = word > words && word[-1] == '^';
    if (word > words && word[-1] != ' ' && !must_start) {
        return 0;
    }
    size_t length = 0;
    for (; word[length] && word[length] != ' ' && word[length] != '$'; length++) {
        if (tb_lower(at[length]) != word[length]) {
            return 0;
        }
    }
    const char *end = at + length;
    bool ends = parts_words(name, end) || (tb_lower(*end) == 's' && parts_words(name, end + 1));
    return (must_start && !parts_words(name, at)) || (word[length] == '$' && !ends) ? 0 : length;
}

/* Bit 1 << hint for each that the name gives. */
static unsigned hints_of(const char *name) {
    const size_t longest_name = 256; /* what follows is no name that a person gave */
    unsigned hints = 0;
    for (const char *at = name; *at && (size_t)(at - name) < longest_name;) {
        size_t longest = 0;
        int found = TB_HINT_NONE;
        bool may_start_word = tb_is_letter(*at) || (unsigned char)*at >= 0xC0;
        for (int hint = 0; may_start_word && hint < TB_HINT_COUNT; hint++) {
            const char *words = vocabulary[hint];
            char first = tb_lower(*at);
            for (const char *word = strchr(words, first); word; word = strchr(word + 1, first)) {
                size_t length = match(name, at, words, word);
                found = length > longest ? hint : found;
                longest = length > longest ? length : longest;
            }
        }
        hints |= 1U << found;
        at += longest > 0 ? longest : 1;
    }
    return hints;
}

tb_hint tb_name_hint(const char *name) {
    unsigned hints = hints_of(name);
    int hint = TB_HINT_COUNT - 1;
    while (hint > TB_HINT_NONE && (hints >> hint & 1) == 0) {
        hint--;
    }
    return (tb_hint)hint;
}

bool tb_name_mentions(const char *name, tb_hint hint) {
    return hints_of(name) >> hint & 1;
}
