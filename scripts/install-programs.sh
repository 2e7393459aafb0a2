#!/bin/sh
# Install the named programs with the system's package manager, where that is possible.
# It never fails: the product runs without them, and the tests that need one skip.

# For what the system's package manager does not have.
conda=.venv/programs

present() {
    case $1 in
    venv) return 1 ;;
    postgres) command -v initdb || ls /usr/lib/postgresql/*/bin/initdb ;;
    chromium) command -v chromium || command -v chromium-browser || command -v google-chrome ;;
    java) java -version ;;
    weed) command -v weed || ls "$conda/bin/weed" ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

package() {
    case $manager:$1 in
    apt-get:tesseract) echo tesseract-ocr ;;
    apt-get:java) echo default-jre-headless ;;
    apt-get:redis-server) echo redis-server ;;
    apt-get:venv) echo python3-venv ;;
    apt-get:pdftotext | dnf:pdftotext) echo poppler-utils ;;
    dnf:postgres) echo postgresql-server ;;
    dnf:java) echo java-latest-openjdk-headless ;;
    pacman:tesseract) echo tesseract tesseract-data-eng tesseract-data-osd ;;
    pacman:java) echo jre-openjdk-headless ;;
    brew:java) echo openjdk ;;
    *:pdftotext) echo poppler ;;
    *:postgres) echo postgresql ;;
    *:redis-server) echo redis ;;
    *:venv) ;;
    *) echo "$1" ;;
    esac
}

install() {
    admin=
    if [ "$(id -u)" != 0 ] && [ "$manager" != brew ]; then
        # Without a terminal nobody can type a password, so sudo must not wait for one.
        if [ -t 0 ]; then admin=sudo; else admin="sudo -n"; fi
    fi
    case $manager in
    apt-get)
        $admin apt-get update -qq
        $admin env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
        ;;
    dnf) $admin dnf install -y -q "$@" ;;
    pacman) $admin pacman -S --needed --noconfirm "$@" ;;
    brew) brew install "$@" ;;
    *) return 1 ;;
    esac
}

for manager in apt-get dnf pacman brew none; do
    command -v $manager >/dev/null 2>&1 && break
done

packages=
for program in "$@"; do
    if present "$program"; then
        continue
    elif [ "$program" = weed ]; then
        echo "Installing: seaweedfs, from conda-forge"
        micromamba create -y -q -p "$PWD/$conda" --override-channels -c conda-forge seaweedfs ||
            echo "Could not install seaweedfs with micromamba. The tests that need an S3 server will skip."
    else
        packages="$packages $(package "$program")"
    fi
done
[ -z "$packages" ] && exit 0

echo "Installing:$packages"
# shellcheck disable=SC2086
install $packages || echo "Could not install:$packages. Going on without; 'exorcist engines' says what is missing."
