export type Language = 'english' | 'korean'

const WORDS = 50_000
const NAMES = 5_000

export const listOf = (text: string): string[] => text.trim().split(/\s+/)

const syllables: Record<Language, string[]> = {
  english: listOf(`
    al bar cor dal el fen gar hol in jor kel lan mar nor os pel quin ros sel tor ul ven wil yar zen
    bri cla dro fla gri mon ther ston wick ley den ford ber vis tam`),
  korean: listOf(`
    가 나 다 라 마 바 사 아 자 하 구 누 두 루 무 부 수 우 주 후 강 남 동 림 명 백 산 연 정 천
    태 평 한 솔 별 울 온 결 빛 샘`),
}

/** A pronounceable word for each number. Its first syllable changes fastest, which spreads the prefixes. */
export function inventWord(language: Language, number: number): string {
  const parts = syllables[language]
  let word = ''
  for (let rest = number + parts.length + 1; rest > 0; rest = Math.floor((rest - 1) / parts.length)) {
    word += parts[(rest - 1) % parts.length]
  }
  return word
}

function extend(language: Language, size: number, known: string): string[] {
  const words = new Set(listOf(known))
  for (let number = 0; words.size < size; number++) words.add(inventWord(language, number))
  return [...words]
}

/** The words of generated titles, commonest first: the one at index n occurs about 1/(n + 1) as often as the first. */
export const titleWords: Record<Language, string[]> = {
  english: extend(
    'english',
    WORDS,
    `love life world history night house story secret time war garden city river light dark king heart
    journey art guide summer winter shadow fire stone sea mountain star dream child road island song
    mind science kitchen letter forest moon empire silent golden lost little last first wild hidden
    modern practical complete broken blue red green glass iron paper bridge window storm rain snow wind
    daughter stranger memory promise money design language music water earth machine market school
    doctor hunter queen dragon ocean valley harbor village morning evening autumn spring mirror lantern`,
  ),
  korean: extend(
    'korean',
    WORDS,
    `사랑 이야기 세계 역사 마음 시간 여행 나무 바다 사람 인생 노래 하늘 비밀 도시 여름 겨울 바람 과학
    철학 경제 수학 영어 요리 그림 정원 기억 행복 생각 공부 소년 소녀 고양이 강아지 별빛 달빛 푸른 작은
    새로운 마지막 조용한 따뜻한 엄마 아빠 친구 학교 우주 미래 전쟁 평화 편지 일기 산책 부엌 골목 서울
    제주 한국 조선 문학 예술 음악 심리 투자 습관 언어 지도 계절 새벽 저녁 가을 구름 약속 거울 등대`,
  ),
}

/** The names of generated authors, commonest first. */
export const givenNames: Record<Language, string[]> = {
  english: extend(
    'english',
    NAMES,
    'james mary john anna david sarah peter emma thomas laura daniel grace henry alice oliver ruth',
  ),
  korean: extend('korean', NAMES, '민준 서연 지훈 수빈 현우 지민 도윤 하은 영수 은지 성호 미경 준서 유진'),
}

export const familyNames: Record<Language, string[]> = {
  english: extend(
    'english',
    NAMES,
    'smith brown miller wilson taylor clark walker young hill baker carter turner parker reed gray',
  ),
  korean: listOf('김 이 박 최 정 강 조 윤 장 임 한 오 서 신 권 황 안 송 류 전 홍 고 문 양 손 배'),
}

export function capitalized(word: string): string {
  return word[0]!.toUpperCase() + word.slice(1)
}
