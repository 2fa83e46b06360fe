type Book = [
  title: string,
  author: string,
  year: number,
  category: string,
  rating: number | null,
  price: string | null,
  stock: number,
  description: string,
]

/**
 * The demo's books by their publisher. Those from before 1950 are classics in the public domain. The
 * later ones and their authors are invented, as are all publishers, ratings and prices.
 */
// prettier-ignore
export const booksByPublisher: Record<string, Book[]> = {
  'Lantern Classics': [
    ['Jane Eyre', 'Charlotte Brontë', 1847, 'Fiction > Classics > Romance', 4.6, '11.00', 60, 'A governess finds love at Thornfield, and a secret on its top floor.'],
    ['Pride and Prejudice', 'Jane Austen', 1813, 'Fiction > Classics > Romance', 4.7, '9.50', 85, 'Elizabeth Bennet and Mr Darcy each revise a first impression.'],
    ['Emma', 'Jane Austen', 1815, 'Fiction > Classics > Romance', 4.2, '9.50', 40, 'A matchmaker misreads every heart in the village, her own too.'],
    ['Persuasion', 'Jane Austen', 1817, 'Fiction > Classics > Romance', 4.4, '8.50', 33, 'The captain whom Anne Elliot gave up comes home from the sea.'],
    ['Wuthering Heights', 'Emily Brontë', 1847, 'Fiction > Classics > Gothic', 4.0, '9.50', 38, 'One grudge ruins two houses on the Yorkshire moors.'],
    ['Frankenstein', 'Mary Shelley', 1818, 'Fiction > Classics > Gothic', 4.3, '8.50', 52, 'A student makes a living creature and runs from it.'],
    ['Dracula', 'Bram Stoker', 1897, 'Fiction > Classics > Gothic', 4.1, '10.00', 0, 'Letters and diaries follow a count from Transylvania to London.'],
    ['Great Expectations', 'Charles Dickens', 1861, 'Fiction > Classics', 4.1, '12.00', 29, 'Pip comes into money, and is wrong about where it came from.'],
    ['A Tale of Two Cities', 'Charles Dickens', 1859, 'Fiction > Classics', 4.0, '10.00', 31, 'A family is caught between London and the Paris of the Terror.'],
    ['Middlemarch', 'George Eliot', 1872, 'Fiction > Classics', 4.5, '15.00', 17, 'Two idealists marry badly in a Midlands town.'],
    ['Moby-Dick', 'Herman Melville', 1851, 'Fiction > Adventure', 3.8, '14.00', 24, 'Captain Ahab steers his crew after one white whale.'],
    ['The Adventures of Sherlock Holmes', 'Arthur Conan Doyle', 1892, 'Fiction > Mystery', 4.6, '10.00', 70, 'Twelve cases from Baker Street.'],
    ['The Hound of the Baskervilles', 'Arthur Conan Doyle', 1902, 'Fiction > Mystery', 4.4, '8.00', 44, 'Something is hunting the heirs of a Dartmoor estate.'],
    ['The Time Machine', 'H. G. Wells', 1895, 'Fiction > Science Fiction', 4.0, '7.00', 48, 'An inventor visits the year 802,701.'],
    ['The War of the Worlds', 'H. G. Wells', 1898, 'Fiction > Science Fiction', 3.9, '8.00', 35, 'The Martians land in Surrey.'],
  ],
  'Acorn Press': [
    ["Alice's Adventures in Wonderland", 'Lewis Carroll', 1865, 'Children > Stories', 4.3, '12.00', 55, 'Alice follows a rabbit and argues with everyone she meets.'],
    ['The Secret Garden', 'Frances Hodgson Burnett', 1911, 'Children > Stories', 4.5, '12.00', 42, 'A cross orphan finds the key to a walled garden.'],
    ['Anne of Green Gables', 'L. M. Montgomery', 1908, 'Children > Stories', 4.7, '12.00', 61, 'The Cuthberts ask for a boy, and get Anne.'],
    ['Treasure Island', 'Robert Louis Stevenson', 1883, 'Fiction > Adventure', 4.1, '11.00', 26, 'A map, a schooner and a cook who is not to be trusted.'],
    ['The Wind in the Willows', 'Kenneth Grahame', 1908, 'Children > Stories', 4.2, '13.00', 19, 'Mole, Rat and Badger try to keep Toad off the road.'],
  ],
  'Meridian Editions': [
    ['Walden', 'Henry David Thoreau', 1854, 'Nonfiction > Essays', 3.9, '11.00', 28, 'Two years in a cabin by a pond, with the accounts.'],
    ['On the Origin of Species', 'Charles Darwin', 1859, 'Nonfiction > Science', 4.2, '16.00', 15, 'The case for natural selection, beginning with pigeons.'],
    ['The Chemical History of a Candle', 'Michael Faraday', 1861, 'Nonfiction > Science', 4.3, '9.00', 21, 'Six lectures for young listeners on a single flame.'],
    ['On Liberty', 'John Stuart Mill', 1859, 'Nonfiction > Philosophy', 4.1, '8.00', 23, 'Where the power of society over one person should end.'],
    ['Leaves of Grass', 'Walt Whitman', 1855, 'Poetry > English', 4.2, '13.00', 20, 'The twelve poems of the first edition.'],
    ['A Year of Small Gardens', 'Odile Fernwick', 2025, 'Nonfiction > Home and Garden', null, null, 0, 'What to plant on a balcony, month by month. Not out yet.'],
  ],
  '느린물결': [
    ['푸른 나무의 노래', '한서온', 2023, 'Fiction > Korean > Contemporary', 4.8, '15.00', 90, '고향의 늙은 느티나무를 지키러 돌아온 나무 의사의 사계절.'],
    ['바다를 건너는 도서관', '한서온', 2021, 'Fiction > Korean > Contemporary', 4.4, '14.00', 47, '책을 싣고 남해의 섬들을 도는 작은 배의 이야기.'],
    ['새벽 세 시의 빵집', '윤다래솔', 2024, 'Fiction > Korean > Contemporary', 4.3, '14.00', 73, '잠들지 못하는 사람들이 골목 끝 빵집에 모인다.'],
    ['나무를 읽는 시간', '도하람', 2022, 'Nonfiction > Science', 4.5, '18.00', 25, '나이테와 잎맥으로 배우는 우리 숲의 과학.'],
    ['고양이 우체부', '모은별', 2020, 'Children > Picture Books', 4.6, '12.00', 0, '주소 없는 편지의 주인을 찾아 나선 고양이의 하루.'],
  ],
  '등잔고전': [
    ['하늘과 바람과 별과 시', '윤동주', 1948, 'Poetry > Korean', 4.9, '10.00', 110, '「서시」와 「별 헤는 밤」이 실린 유고 시집.'],
    ['진달래꽃', '김소월', 1925, 'Poetry > Korean', 4.7, '10.00', 64, '이별과 그리움을 민요의 가락에 담은 시집.'],
    ['님의 침묵', '한용운', 1926, 'Poetry > Korean', 4.5, '10.00', 37, '떠난 님을 기다리며 부르는 여든여덟 편의 시.'],
    ['메밀꽃 필 무렵', '이효석', 1936, 'Fiction > Korean > Classics', 4.4, '8.00', 50, '달밤의 메밀밭을 지나 다음 장터로 가는 장돌뱅이들.'],
    ['운수 좋은 날', '현진건', 1924, 'Fiction > Korean > Classics', 4.3, '8.00', 46, '유난히 손님이 많던 날, 인력거꾼은 집에 가기가 두렵다.'],
    ['날개', '이상', 1936, 'Fiction > Korean > Classics', 4.2, '8.00', 34, '볕 들지 않는 방에 살던 사내가 경성 거리로 나선다.'],
    ['동백꽃', '김유정', 1936, 'Fiction > Korean > Classics', 4.3, '8.00', 41, '감자를 거절한 뒤로 점순이가 닭싸움을 걸어 온다.'],
  ],
}
